// One cell: its editor, its buttons and its output.

import { editorFor, listing } from "./editor.js";
import { MY_FILE, linesAbove, myAct } from "./my-act.js";
import { Output } from "./output.js";
import * as python from "./python.js";
import * as store from "./store.js";
import { button } from "./widgets.js";

// cell: as in live/cells.py, with its number. chapter: its number and its cells
export function cellBox(cell, chapter) {
  const output = new Output(cell);
  async function run() {
    const focused = document.activeElement;
    await output.follow((listen) => (cell.isInFile ? check(cell, listen) : runInOrder(cell, chapter, listen)));
    // The button Stop may have taken the focus, and it is gone now.
    if (document.activeElement.matches("body, .python-bar *")) focused.focus({ preventScroll: true });
  }
  const replacing = (replace) => () => {
    replace();
    runButton.focus(); // the button that was pressed may vanish
  };

  const runButton = button(cell.reference ? "Check" : cell.trains ? "Train" : "Run", run);
  runButton.className = "run";
  const resetButton = button("Start again", replacing(() => store.replaceDraft(cell, cell.code)));
  const backButton = button("Bring back my earlier text", replacing(() => store.bringBack(cell)));
  store.watch(() => {
    resetButton.hidden = store.draftOf(cell) === cell.code;
    backButton.hidden = store.earlierDrafts(cell).length === 0;
  });
  const name = element("span", {}, `cell ${cell.number}${cell.isInFile ? `, in ${MY_FILE}` : ""}`);
  const buttons = element("div", { className: "buttons" }, runButton, resetButton, backButton, name);

  const box = element("div", { className: "cell", id: `cell-${cell.number}` }, editorFor(cell, run), buttons, output.box);
  box.classList.toggle("in-file", cell.isInFile);
  if (cell.reference) {
    box.classList.add("exercise");
    box.append(referenceFor(cell, chapter));
  }
  return box;
}

function check(cell, listen) {
  const start = linesAbove(cell);
  const end = start + store.draftOf(cell).split("\n").length;
  const details = { file: myAct(), start, end, functions: cell.functions };
  return python.ask("check", details, { doing: `Checking cell ${cell.number}…`, listen });
}

function runInOrder(cell, chapter, listen) {
  const cells = chapter.cells.slice(0, cell.number).map((each) => {
    const { number, functions, trains, is_folded } = each;
    return { number, text: store.draftOf(each), functions, trains, is_folded };
  });
  const details = { file: myAct(), chapter: chapter.number, cells };
  return python.ask("run", details, { doing: `Running cell ${cell.number}…`, listen });
}

// The two halves of a pair share a cache, so both are taken at once.
function referenceFor(cell, chapter) {
  const halves = chapter.cells.filter((each) => each.pair === cell.pair);
  const use = () => halves.forEach((half) => store.replaceDraft(half, half.reference));
  const where = halves.length > 1 ? ` It replaces cells ${halves.map(({ number }) => number).join(" and ")}.` : "";
  return element("details", {},
    element("summary", {}, "Show the reference solution"),
    listing(cell.reference, `The reference solution of cell ${cell.number}`),
    element("p", {}, button("Use it", use), ` It earns no marks.${where}`));
}
