// Where the browser allows it, all the work is written to a real file as the reader works.

import { ALL_WORK, zipOfAll } from "./all-work.js";
import * as store from "./store.js";
import { button } from "./widgets.js";

const PAUSE = 2000; // milliseconds without a change, before the file is written
const WRITING = { mode: "readwrite" };

// A file's handle is no text, so it passes from page to page through IndexedDB.
function withHandles(use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("act-numpy");
    opening.onupgradeneeded = () => opening.result.createObjectStore("handles");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const request = use(opening.result.transaction("handles", "readwrite").objectStore("handles"));
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    };
  });
}

// If this fails, the page goes on saying that there is work to download.
async function save() {
  const handle = await withHandles((handles) => handles.get("work"));
  if (!store.hasNewWork() || (await handle?.queryPermission(WRITING)) !== "granted") return;
  const changes = store.changes();
  const file = await handle.createWritable();
  await file.write(zipOfAll());
  await file.close();
  store.markAsDownloaded(changes);
}

// A browser forgets its permission when it is closed. Then the same file is asked for again.
async function choose() {
  const known = await withHandles((handles) => handles.get("work"));
  const isLapsed = (await known?.queryPermission(WRITING)) === "prompt";
  if (!(isLapsed && (await known.requestPermission(WRITING)) === "granted")) {
    const handle = await showSaveFilePicker({ suggestedName: ALL_WORK });
    await withHandles((handles) => handles.put(handle, "work"));
  }
  await save();
}

export function offerToSave() {
  if (!window.showSaveFilePicker) return [];
  let timer = 0;
  store.watch(() => {
    clearTimeout(timer);
    timer = setTimeout(() => save().catch(() => {}), PAUSE);
  });
  return [button("Save as I work", () => choose().catch((error) => error.name === "AbortError" || alert(error.message)))];
}
