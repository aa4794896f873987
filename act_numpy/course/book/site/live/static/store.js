// The reader's work, in the browser's localStorage. Nothing is remembered here, so every tab sees the same.
//
// draft/KEY      the text of an editor
// earlier/KEY    the texts that a button has replaced there, the latest last
// result/KEY     what its last run showed, with the text that was run
// file/NAME      a file that the reader's code has saved, in base64
// changes        a count of the changes to drafts and files
// downloaded     that count, when all the work was last downloaded

const PREFIX = "act-numpy/";

const unsaved = new Map(); // what the browser refused lasts as long as the page
const listeners = [];
const hadRoom = hasRoom();

function hasRoom() {
  try {
    localStorage.setItem("act-numpy-trial", "x".repeat(10_000));
    localStorage.removeItem("act-numpy-trial");
    return true;
  } catch {
    return false;
  }
}

export function isRefusing() {
  return !hadRoom || unsaved.size > 0;
}

function stored() {
  try {
    return localStorage ?? {};
  } catch {
    return {};
  }
}

export function get(key) {
  return unsaved.has(key) ? unsaved.get(key) : (stored()[PREFIX + key] ?? null);
}

// A value of null removes it.
export function set(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  announce();
}

// Those of one kind, such as "file/", by the rest of their keys.
export function all(kind) {
  const saved = Object.keys(stored()).filter((key) => key.startsWith(PREFIX));
  const keys = [...saved.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()];
  const ofKind = keys.filter((key) => key.startsWith(kind) && get(key) !== null).sort();
  return Object.fromEntries(ofKind.map((key) => [key.slice(kind.length), get(key)]));
}

// The listener is called now, and after any change in any tab.
export function watch(listener) {
  listeners.push(listener);
  listener();
}

function announce() {
  listeners.forEach((listener) => listener());
}

addEventListener("storage", (event) => event.key?.startsWith(PREFIX) !== false && announce());
addEventListener("pageshow", announce); // after Back, a page has missed those events

export function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

// Work

let hasAskedToPersist = false;

// Drafts and files are work, which a reader would not want to lose.
export function setWork(key, value) {
  if (value === get(key)) return;
  set(key, value);
  set("changes", String(changes() + 1));
  if (!hasAskedToPersist) navigator.storage?.persist?.(); // or a browser may clear it when it likes
  hasAskedToPersist = true;
}

export function changes() {
  return Number(get("changes"));
}

export function hasNewWork() {
  const hasWork = Object.keys({ ...all("draft/"), ...all("file/") }).length > 0;
  return hasWork && get("downloaded") !== String(changes());
}

export function markAsDownloaded(count) {
  set("downloaded", String(count));
}

// Drafts

export function draftOf(cell) {
  return get(`draft/${cell.key}`) ?? cell.code;
}

export function setDraft(cell, text) {
  setWork(`draft/${cell.key}`, text === cell.code ? null : text);
}

export function earlierDrafts(cell) {
  return JSON.parse(get(`earlier/${cell.key}`)) ?? [];
}

export function wouldLose(cell, text) {
  return ![cell.code, cell.reference || cell.code, text].includes(draftOf(cell));
}

export function addEarlier(cell, texts) {
  const others = earlierDrafts(cell).filter((text) => !texts.includes(text));
  set(`earlier/${cell.key}`, JSON.stringify([...others, ...texts]));
}

export function replaceDraft(cell, text) {
  if (wouldLose(cell, text)) addEarlier(cell, [draftOf(cell)]);
  setDraft(cell, text);
}

// Today's text goes to the back of the queue, so pressing on comes round to it again.
export function bringBack(cell) {
  const earlier = earlierDrafts(cell);
  const text = earlier.pop();
  if (wouldLose(cell, text)) earlier.unshift(draftOf(cell));
  set(`earlier/${cell.key}`, JSON.stringify(earlier));
  setDraft(cell, text);
}
