// What stays in view at the foot of the screen goes into the dock.
export const dock = element("div", { className: "dock" });
document.body.append(dock);

export function button(text, onclick) {
  return element("button", { type: "button", onclick }, text);
}
