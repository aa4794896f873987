// An exercise may start from the reader's own earlier functions. That text is only shown:
// until they edit it, nothing is stored, and my_act.py has the stubs.

import { course } from "./course.js";
import * as store from "./store.js";

const LABEL = /  # supplied by the course.*/g;

export function shownIn(cell) {
  const draft = store.draftOf(cell);
  if (draft !== cell.code || !cell.starts_from?.length) return draft;
  const earlier = course.sections.find(({ key }) => key === cell.starts_from.join(","));
  let text = store.draftOf(earlier);
  if (text === earlier.code) return draft;
  cell.starts_from.forEach((name, place) => (text = text.replaceAll(name, cell.functions[place])));
  return text.replace(LABEL, "");
}
