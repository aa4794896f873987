// What the first page and the chapters both show of the reader's work.

import { ALL_WORK, zipOfAll } from "./all-work.js";
import { MY_FILE, myAct } from "./my-act.js";
import { offerToSave } from "./own-disk.js";
import * as store from "./store.js";
import { button, dock } from "./widgets.js";

function download(name, content) {
  element("a", { href: URL.createObjectURL(new Blob([content])), download: name }).click();
}

function downloadAll() {
  download(ALL_WORK, zipOfAll());
  store.markAsDownloaded(store.changes());
}

export function myFile() {
  const text = element("pre", { className: "printed", tabIndex: 0, translate: false });
  const folded = element("details", {}, element("summary", {}, `Look at ${MY_FILE}`), text);
  store.watch(() => (text.textContent = myAct()));
  const buttons = [button("Download all my work", downloadAll), button(`Download ${MY_FILE}`, () => download(MY_FILE, myAct()))];
  return element("div", {}, element("p", { className: "buttons" }, ...buttons), folded);
}

// It stays in view, since a reader may arrive halfway down a chapter.
export function remindToDownload() {
  const words = element("span");
  const reminder = element("div", { className: "reminder" }, words, button("Download", downloadAll), ...offerToSave());
  dock.prepend(reminder);
  store.watch(() => {
    const refusal = "This browser refuses to store your work. It will be gone when you leave this page.";
    words.textContent = store.isRefusing() ? refusal : "You have work that is only in this browser.";
    reminder.classList.toggle("urgent", store.isRefusing());
    reminder.hidden = !(store.isRefusing() || store.hasNewWork());
  });
}
