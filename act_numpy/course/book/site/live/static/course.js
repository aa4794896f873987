// The chapters and their cells. act_numpy/course/book/live/building.py writes this file.

const response = await fetch(new URL("course.json", import.meta.url), { cache: "no-cache" });
export const course = await response.json();
