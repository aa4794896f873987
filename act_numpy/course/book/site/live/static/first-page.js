// The reader's progress by chapter, and their files.

import { load } from "./all-work.js";
import { cellBox } from "./cell.js";
import { course } from "./course.js";
import { MY_FILE, myAct } from "./my-act.js";
import * as python from "./python.js";
import * as store from "./store.js";
import { button } from "./widgets.js";
import { myFile, remindToDownload } from "./your-file.js";

const table = element("table", { className: "docutils" });
const status = element("p", { className: "verdict", role: "status" });
let marking = false;

export function open() {
  const words = `Chapters 1 to 11 run in these pages, with nothing to install. Your work is stored in this browser alone,
    which may clear it. So download all of it now and then, and load it here to go on. ${MY_FILE} is the part that you hand in.
    The points are for your own functions: reference solutions earn none.`;
  const chooser = element("input", { type: "file", multiple: true, hidden: true, onchange: () => loadFrom(chooser) });
  const licences = element("a", { href: new URL("../licences/README.txt", import.meta.url) }, "Licences");
  const panel = element("section", { id: "your-progress", className: "notice" },
    element("h3", {}, "Your progress"),
    element("p", {}, words),
    table,
    myFile(),
    endsOfTheFile(),
    element("p", {}, button(`Load my work, or a ${MY_FILE}`, () => chooser.click()), chooser),
    status,
    element("p", { className: "aside" }, "Python runs here through Pyodide. ", licences));
  document.querySelector("#the-main-path h2").after(panel);
  if (location.hash === "#your-progress") panel.scrollIntoView({ behavior: "instant" });

  store.watch(showProgress);
  document.addEventListener("visibilitychange", showProgress);
  remindToDownload();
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
  if (known?.file === file && known.book === course.version) return drawTable((number) => known.scores[number]);
  drawTable(() => "…");
  if (marking || document.hidden) return;
  marking = true;
  try {
    const scores = await python.ask("marks", { file }, { doing: `Marking ${MY_FILE}…` });
    marking = false;
    store.set("progress", JSON.stringify({ file, book: course.version, scores }));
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

async function loadFrom(chooser) {
  const chosen = [...chooser.files];
  if (chosen.length === 0) return;
  status.textContent = "";
  try {
    const names = chosen.map(({ name }) => name).join(", ");
    status.textContent = (await load(chosen)) ? `Loaded ${names}. It is now in the chapters' editors.` : "Nothing was loaded.";
  } catch (error) {
    status.textContent = `Nothing was loaded. ${error.message}`;
  }
  chooser.value = ""; // so that the same file can be chosen again
}
