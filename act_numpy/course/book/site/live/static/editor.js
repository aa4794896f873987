// A cell's editor. Every keystroke is stored, and it follows what other tabs store.

import { defaultKeymap, editHistory, editorCommands, setIgnoreTab } from "./editor/extensions/commands/index.js";
import { createEditor } from "./editor/index.js";
import "./editor/languages/python.js";
import "./editor/prism/languages/python.js";
import { linesAbove } from "./my-act.js";
import { shownIn } from "./starting-text.js";
import * as store from "./store.js";

const OPTIONS = { language: "python", tabSize: 4, wordWrap: true };

export function editorFor(cell, run) {
  const runByKey = () => {
    run();
    return true;
  };
  const leave = () => {
    setIgnoreTab(true);
    return true;
  };
  const keys = { ...defaultKeymap, "8+Enter": runByKey, "Mod+Enter": runByKey, Escape: leave }; // 8 is Shift
  const options = { ...OPTIONS, value: shownIn(cell) };
  const editor = createEditor(null, options, editorCommands(keys, []), editHistory());
  delete editor.keyCommandMap.Escape;
  const { textarea } = editor;
  textarea.ariaLabel = `The code of cell ${cell.number}`;
  textarea.setAttribute("autocorrect", "off");
  editor.container.translate = false;

  // A key that an input method takes is not for the editor. Safari tells that only by the code 229.
  const leaveToInputMethod = (event) => (event.isComposing || event.keyCode === 229) && event.stopPropagation();
  editor.container.addEventListener("keydown", leaveToInputMethod, { capture: true });

  // Tab indents only once the reader is at work in the editor, so that it can still move through the page.
  textarea.addEventListener("focus", () => setIgnoreTab(true));
  textarea.addEventListener("click", () => setIgnoreTab(false));
  textarea.addEventListener("keydown", ({ key }) => ["Tab", "Shift", "Escape"].includes(key) || setIgnoreTab(false));

  editor.on("update", (text) => text === shownIn(cell) || store.setDraft(cell, text));
  store.watch(() => editor.value === shownIn(cell) || editor.setOptions({ value: shownIn(cell) }));
  // The lines have the numbers that they have in my_act.py, which are those in the feedback.
  if (cell.isInFile) store.watch(() => (editor.container.style.counterReset = `line ${linesAbove(cell)}`));
  return editor.container;
}

export function listing(code, name) {
  const editor = createEditor(null, { ...OPTIONS, value: code, readOnly: true });
  editor.textarea.ariaLabel = name;
  editor.container.translate = false;
  return editor.container;
}
