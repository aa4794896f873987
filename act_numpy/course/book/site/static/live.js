// What the live figures share. Each takes the place of a still picture.

// Children that are strings become text, and never markup.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// After Back, a browser would put the reader's old values beside the results for our first ones.
function input(properties) {
  return element("input", { autocomplete: "off", ...properties });
}

function tableRow(heading, cells) {
  return element("tr", {}, element("th", { scope: "row" }, heading), ...cells);
}

function inPlaceOf(fileName, makeFigure) {
  document.addEventListener("DOMContentLoaded", () => {
    for (const picture of document.querySelectorAll(`img[src$="/${fileName}"]`)) {
      picture.before(element("div", { className: "live" }, ...makeFigure()));
    }
  });
}
