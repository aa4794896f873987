// The reader's progress by chapter, and their files.

import { cellBox } from "./cell.js";
import { course } from "./course.js";
import { MY_FILE, myAct } from "./my-act.js";
import * as python from "./python.js";
import * as store from "./store.js";
import { button } from "./widgets.js";
import { downloadButton, myFile, warnIfUnsaved } from "./your-file.js";

const MOST_BYTES = 500_000;
const table = element("table", { className: "docutils" });
const status = element("p", { className: "verdict", role: "status" });
let marking = false;

export function open() {
  const words = `The main path runs in these pages, with nothing to install. Your work is stored in this
    browser alone, so download ${MY_FILE} now and then. It is the file that you hand in, and Jupyter can go on with it.
    The points are for your own functions: reference solutions earn none.`;
  const chooser = element("input", { type: "file", accept: ".py", hidden: true, onchange: () => load(chooser) });
  const others = element("p", { className: "buttons" });
  const licences = element("a", { href: new URL("licences/README.txt", import.meta.url) }, "Licences");
  const panel = element("section", { id: "your-progress", className: "notice" },
    element("h3", {}, "Your progress"),
    element("p", {}, words),
    table,
    myFile(),
    endsOfTheFile(),
    others,
    element("p", {}, button(`Load a ${MY_FILE}`, () => chooser.click()), chooser),
    status,
    element("p", { className: "aside" }, "Python runs here through Pyodide. ", licences));
  document.querySelector("#the-main-path h2").after(panel);
  if (location.hash === "#your-progress") panel.scrollIntoView({ behavior: "instant" });

  store.watch(showProgress);
  document.addEventListener("visibilitychange", showProgress);
  store.watch(() => {
    const files = Object.entries(store.all("file/"));
    others.replaceChildren(...files.map(([name, content]) => downloadButton(name, () => store.fromBase64(content))));
  });
  warnIfUnsaved();
}

function endsOfTheFile() {
  const ends = [course.sections[0], course.sections.at(-1)];
  const boxes = ends.map((section, place) => cellBox({ ...section, number: place + 1, functions: [], isInFile: true }));
  return element("details", {}, element("summary", {}, `Edit the top and the end of ${MY_FILE}`), ...boxes);
}

// Scores are stored with the file that earned them, so Python loads only if that has changed.
async function showProgress() {
  const file = myAct();
  const known = JSON.parse(store.get("progress"));
  if (!course.sections.some((section) => store.wouldLose(section))) return drawTable(() => 0);
  if (known?.file === file && known.book === course.bytes) return drawTable((number) => known.scores[number]);
  drawTable(() => "…");
  if (marking || document.hidden) return;
  marking = true;
  try {
    const scores = await python.ask("marks", { file }, { doing: `Marking ${MY_FILE}…` });
    marking = false;
    store.set("progress", JSON.stringify({ file, book: course.bytes, scores }));
  } catch (error) {
    marking = false;
    status.textContent = error.message;
  }
}

function drawTable(scoreOf) {
  const rows = course.chapters.map(({ number, page, title, points }) => {
    const score = scoreOf(number);
    const link = element("a", { href: `${page}.html` }, title);
    return tableRow(link, [element("td", {}, `${score === points ? "✓ " : ""}${score} / ${points}`)]);
  });
  table.replaceChildren(element("tbody", {}, ...rows));
}

async function load(chooser) {
  const [file] = chooser.files;
  if (!file) return;
  try {
    if (file.size > MOST_BYTES) throw new Error(`${file.name} is over ${MOST_BYTES / 1000} kB. Is it your ${MY_FILE}?`);
    const content = store.toBase64(new Uint8Array(await file.arrayBuffer()));
    const details = { name: file.name, content, sections: course.sections };
    const isTaken = take(await python.ask("read", details, { doing: `Reading ${file.name}…` }));
    status.textContent = isTaken ? `Loaded ${file.name}. It is now in the chapters' editors.` : "Nothing was loaded.";
  } catch (error) {
    status.textContent = `Nothing was loaded. ${error.message}`;
  }
  chooser.value = ""; // so that the same file can be chosen again
}

function take(drafts) {
  const lost = course.sections.filter((section) => store.wouldLose(section, drafts[section.key]));
  const names = lost.map(({ heading }) => heading.replace("# %% ", "") || "The top of the file");
  const question = `This replaces what you have typed in:\n\n${names.join("\n")}\n\nEach of those cells can bring it back. Load the file?`;
  if (lost.length > 0 && !confirm(question)) return false;
  course.sections.forEach((section) => store.replaceDraft(section, drafts[section.key]));
  return true;
}
