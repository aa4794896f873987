// my_act.py is nothing but the editors, each under its heading.

import { course } from "./course.js";
import * as python from "./python.js";
import * as store from "./store.js";

export const MY_FILE = "my_act.py";

function textOf(section) {
  const heading = section.heading && `${section.heading}\n\n`;
  return `${heading}${store.draftOf(section)}\n\n\n`;
}

export function myAct() {
  return `${course.sections.map(textOf).join("").trimEnd()}\n`;
}

// The number of lines above an editor in the file.
export function linesAbove(cell) {
  const place = course.sections.findIndex(({ key }) => key === cell.key);
  const above = course.sections.slice(0, place).map(textOf).join("");
  return above.split("\n").length - 1 + (course.sections[place].heading ? 2 : 0);
}

// Version 0.5 stored a my_act.py beside the editors. What it holds moves into them.
export async function migrate() {
  const stored = store.get(`file/${MY_FILE}`);
  if (stored === null) return;
  const file = new TextDecoder().decode(store.fromBase64(stored));
  const details = { file, typed: store.all("draft/"), sections: course.sections };
  const drafts = await python.ask("migrate", details, { doing: "Opening your earlier work…" });
  course.sections.forEach((section) => store.setDraft(section, drafts[section.key]));
  if (!store.isRefusing()) store.set(`file/${MY_FILE}`, null);
}
