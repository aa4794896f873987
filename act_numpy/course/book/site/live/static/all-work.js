// All of a reader's work as one zip: my_act.py, the files that their code saved, and the cells.

import { course } from "./course.js";
import { MY_FILE, myAct } from "./my-act.js";
import * as python from "./python.js";
import * as store from "./store.js";
import { strFromU8, strToU8, unzipSync, zipSync } from "./zip/fflate.js";

export const ALL_WORK = "my_act_work.zip";
const CELLS = "cells.json";
const MOST_BYTES = 20_000_000;

const isInFile = (key) => course.sections.some((section) => section.key === key);

export function zipOfAll() {
  const files = Object.entries(store.all("file/")).map(([name, content]) => [name, store.fromBase64(content)]);
  const drafts = Object.fromEntries(Object.entries(store.all("draft/")).filter(([key]) => !isInFile(key)));
  const cells = { format: 1, drafts, earlier: store.all("earlier/"), results: store.all("result/") };
  return zipSync({ ...Object.fromEntries(files), [CELLS]: strToU8(JSON.stringify(cells)), [MY_FILE]: strToU8(myAct()) });
}

// chosen: a my_act.py, such a zip, or the files from it -> false if the reader thought better of it
export async function load(chosen) {
  const files = await contentsOf(chosen);
  const pythons = Object.keys(files).filter((name) => /\.py$/i.test(name));
  const name = MY_FILE in files ? MY_FILE : pythons[0];
  if (!name) throw new Error(`There is no ${MY_FILE} among: ${Object.keys(files).join(", ")}.`);
  const { [name]: code, [CELLS]: cellsFile, ...saved } = files;
  const { drafts = {}, earlier = {}, results = {} } = cellsFile ? JSON.parse(strFromU8(cellsFile)) : {};
  const details = { name, content: store.toBase64(code), sections: course.sections };
  Object.assign(drafts, await python.ask("read", details, { doing: `Reading ${name}…` }));

  const known = [...course.sections, ...course.chapters.flatMap(({ cells }) => cells)];
  const cells = Object.keys(drafts).map((key) => known.find((cell) => cell.key === key) ?? { key, code: "" });
  const lostCells = cells.filter((cell) => store.wouldLose(cell, drafts[cell.key]));
  const lostFiles = Object.keys(saved).filter((each) => ![null, store.toBase64(saved[each])].includes(store.get(`file/${each}`)));
  if (!isAgreed(lostCells, lostFiles)) return false;

  for (const [key, texts] of Object.entries(earlier)) store.addEarlier({ key }, JSON.parse(texts));
  for (const cell of cells) store.replaceDraft(cell, drafts[cell.key]);
  for (const [key, result] of Object.entries(results)) store.set(`result/${key}`, result);
  for (const each of lostFiles) store.setWork(`file/${unusedName(each)}`, store.get(`file/${each}`));
  for (const [each, bytes] of Object.entries(saved)) store.setWork(`file/${each}`, store.toBase64(bytes));
  return true;
}

// By their names, without any folders.
async function contentsOf(chosen) {
  const files = {};
  let room = MOST_BYTES;
  const isWanted = ({ name, originalSize }) => {
    room -= originalSize;
    if (room < 0) throw new Error(`That is over ${MOST_BYTES / 1e6} MB. Is it your ${ALL_WORK}?`);
    return !/(^|\/)(\.|$)/.test(name);
  };
  for (const file of chosen) {
    isWanted({ name: file.name, originalSize: file.size });
    const bytes = new Uint8Array(await file.arrayBuffer());
    const inside = /\.zip$/i.test(file.name) ? unzipSync(bytes, { filter: isWanted }) : { [file.name]: bytes };
    for (const [path, content] of Object.entries(inside)) files[path.split("/").pop()] = content;
  }
  return files;
}

function isAgreed(cells, files) {
  const nameOf = ({ key, heading }) => {
    if (heading === undefined) return `A cell of chapter ${parseInt(key)}`;
    return heading.replace("# %% ", "") || `The top of ${MY_FILE}`;
  };
  const question = `This replaces your work in:\n\n${[...cells.map(nameOf), ...files].join("\n")}\n\n` +
    'A cell can bring its text back, and a file stays, with "earlier_" before its name. Load it?';
  return cells.length + files.length === 0 || confirm(question);
}

function unusedName(name) {
  return store.get(`file/${name}`) === null ? name : unusedName(`earlier_${name}`);
}
