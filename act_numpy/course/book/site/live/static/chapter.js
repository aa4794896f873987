// Puts cells in the place of a chapter's blocks of code.

import { cellBox } from "./cell.js";
import { course } from "./course.js";
import { MY_FILE } from "./my-act.js";
import { ownAdder } from "./own-adder.js";
import * as python from "./python.js";
import * as store from "./store.js";
import { myFile, warnIfUnsaved } from "./your-file.js";

export function open(page) {
  const chapter = course.chapters.find((each) => each.page === page);
  const blocks = [...document.querySelectorAll("article div.highlight-python")];
  const spare = chapter.cells.at(-1);
  if (blocks.length !== spare.block) throw new Error("the book has changed");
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
  warnIfUnsaved();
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
  if (next?.querySelector("img") && !next.querySelector(".live")) {
    next.before(element("p", { className: "aside" }, "This picture does not follow your code."));
  }
  last.after(...cell.adders.map(ownAdder));
}

function introduction() {
  const words = `The editors with a blue frame are your ${MY_FILE}, and what you type is stored at once. Any other cell runs
    as if you had run the page from the top, but nothing trains until you ask. Shift+Enter runs a cell, and Escape and then Tab leaves it. `;
  const link = element("a", { href: "index.html#your-progress" }, "Your progress");
  return element("div", { className: "notice" }, element("p", {}, words, link), myFile());
}
