// The chapters and their cells, as act_numpy/course/book/live/building.py has written them down.

import { dock } from "./widgets.js";

const response = await fetch(new URL("course.json", import.meta.url));
export const course = await response.json();

export const REBUILT = "The book has been rebuilt since this page was opened. Reload it: your work is stored.";
const warning = element("p", { className: "notice", role: "alert" }, REBUILT);

// Without an answer from the server, the page goes on with what it has.
export async function isRebuilt() {
  const response = await fetch(new URL("../version.txt", import.meta.url), { cache: "no-store" }).catch(() => null);
  const isNewer = Boolean(response?.ok) && (await response.text()) !== course.version;
  if (isNewer) dock.prepend(warning);
  return isNewer;
}

document.addEventListener("visibilitychange", () => document.hidden || isRebuilt());
