// What the first page and the chapters both show of the reader's work.

import { MY_FILE, myAct } from "./my-act.js";
import * as store from "./store.js";
import { button, dock } from "./widgets.js";

// contentOf is asked when the button is pressed.
export function downloadButton(name, contentOf) {
  return button(`Download ${name}`, () => {
    const href = URL.createObjectURL(new Blob([contentOf()]));
    element("a", { href, download: name }).click();
  });
}

export function myFile() {
  const text = element("pre", { className: "printed", tabIndex: 0 });
  const folded = element("details", {}, element("summary", {}, `Look at ${MY_FILE}`), text);
  store.watch(() => (text.textContent = myAct()));
  return element("div", {}, element("p", {}, downloadButton(MY_FILE, myAct)), folded);
}

// It stays in view, since a reader may arrive halfway down a chapter.
export function warnIfUnsaved() {
  const words = `This browser refuses to store your work, so it will be gone when you leave this page.
    Allow this site to store data, or download ${MY_FILE} first. `;
  const warning = element("p", { className: "notice unsaved", role: "alert" }, words, downloadButton(MY_FILE, myAct));
  dock.prepend(warning);
  store.watch(() => (warning.hidden = !store.isRefusing()));
}
