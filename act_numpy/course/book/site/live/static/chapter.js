// Puts cells in the place of a chapter's blocks of code.

import { cellBox } from "./cell.js";
import { course } from "./course.js";
import { MY_FILE } from "./my-act.js";
import { ownAdder } from "./own-adder.js";
import * as python from "./python.js";
import * as store from "./store.js";
import { myFile, remindToDownload } from "./your-file.js";

export function open(page) {
  const chapter = course.chapters.find((each) => each.page === page);
  const blocks = [...document.querySelectorAll("article div.highlight-python")];
  const spare = chapter.cells.at(-1);
  const strays = strayCells(chapter);
  chapter.cells = [...chapter.cells, ...strays].map((cell, place) => {
    return { ...cell, number: place + 1, isInFile: cell.functions.length > 0 };
  });
  const boxesOf = (block) => chapter.cells.filter((cell) => cell.block === block).map((cell) => cellBox(cell, chapter));

  let target = document.querySelector(":target"); // where a link or a search has led
  for (const [index, block] of blocks.entries()) {
    const boxes = boxesOf(index);
    if (block.contains(target)) target = boxes[0];
    const cell = chapter.cells.findLast((each) => each.block === index && !each.isInFile);
    introduceOutput(block, cell);
    block.replaceWith(...boxes);
  }
  const end = document.querySelector("article > section");
  end.append(element("p", {}, "This last cell is for your own trials. It can use anything from above."), ...boxesOf(spare.block));
  if (strays.length > 0) end.append(element("p", {}, "You wrote these in an earlier edition of this chapter."), ...boxesOf(null));
  document.querySelector("article h1").after(introduction());
  const isArrival = performance.getEntriesByType("navigation")[0].type === "navigate";
  if (isArrival) target?.scrollIntoView({ behavior: "instant" }); // the page has grown
  remindToDownload();
  addEventListener("beforeunload", (event) => python.isBusy() && event.preventDefault());
}

// The reader's changes to cells that the chapter no longer has.
function strayCells(chapter) {
  const keys = Object.keys(store.all("draft/")).filter((key) => key.startsWith(`${chapter.number}-`));
  const strays = keys.filter((key) => !chapter.cells.some((cell) => cell.key === key));
  return strays.map((key) => ({ key, block: null, code: "", functions: [], trains: false, is_folded: true }));
}

// What the plain book shows below a block is set apart from the reader's own output.
function introduceOutput(block, cell) {
  const printed = block.nextElementSibling?.matches(".highlight-output") ? block.nextElementSibling : null;
  if (!cell) return printed?.remove();
  printed?.prepend(element("p", { className: "aside" }, "What it printed for us"));
  const last = printed ?? block;
  const next = last.nextElementSibling;
  if (cell.draws) showUntilDrawn(next, cell);
  last.after(...cell.adders.map(ownAdder));
}

function showUntilDrawn(picture, cell) {
  picture.prepend(element("span", { className: "aside" }, "This is our picture. Run the cell to draw your own."));
  store.watch(() => (picture.hidden = Boolean(JSON.parse(store.get(`result/${cell.key}`))?.figure)));
}

function introduction() {
  const words = `The editors with a blue frame are your ${MY_FILE}, and what you type is stored at once. Any other cell runs
    as if you had run the page from the top, but nothing trains until you ask. Shift+Enter runs a cell, Ctrl+. stops it, and Escape and then Tab leaves it.
    In a browser NumPy's whole numbers have 32 bits, so above two billion ask for dtype=np.int64. `;
  const link = element("a", { href: "index.html#your-progress" }, "Your progress");
  return element("div", { className: "notice" }, element("p", {}, words, link), myFile());
}
