// What a cell has printed and drawn, and how it ended. It is stored with the text that was run.

import { Picture } from "./figure.js";
import * as store from "./store.js";

const MOST_STORED = 200_000; // characters of one figure, so that figures leave room for the reader's text
const OUT_OF_DATE = "Out of date: the cell has changed since it was run.";

// As in a terminal, a carriage return starts its line again.
function overwritten(printed) {
  return printed.split("\n").map((line) => line.split("\r").findLast((part) => part) ?? "").join("\n");
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export class Output {
  printed = element("pre", { className: "printed", tabIndex: 0, translate: false });
  picture = new Picture();
  verdict = element("pre", { className: "verdict", role: "status", translate: false });
  box = element("div", { className: "result" }, this.printed, this.picture.box, this.verdict);
  result = null;
  stored = null; // as JSON

  constructor(cell) {
    this.cell = cell;
    this.key = `result/${cell.key}`;
    store.watch(() => {
      if (this.result?.state !== "running" && store.get(this.key) !== this.stored) {
        this.stored = store.get(this.key);
        this.result = JSON.parse(this.stored);
      }
      this.draw();
    });
  }

  // ask(listen) sets Python to work, and gives its verdict.
  async follow(ask) {
    if (this.result?.state === "running") return;
    const result = { text: store.draftOf(this.cell), state: "running", printed: "", figure: null, verdict: "Running…" };
    this.result = result;
    this.draw();
    try {
      result.verdict = await ask((message) => this.hear(message));
      result.state = "done";
    } catch (error) {
      result.verdict = error.message;
      result.state = "failed";
    }
    const figure = JSON.stringify(result.figure).length < MOST_STORED ? result.figure : null;
    this.stored = JSON.stringify({ ...result, figure, printed: overwritten(result.printed) });
    store.set(this.key, this.stored);
  }

  hear({ kind, text, figure }) {
    if (kind === "figure") this.result.figure = figure;
    else this.result.printed += text;
    this.frame ||= requestAnimationFrame(() => this.draw()); // once a frame, however fast Python prints
  }

  draw() {
    this.frame = 0;
    const { text, state = "", printed = "", figure = null, verdict = "" } = this.result ?? {};
    const isStale = ["done", "failed"].includes(state) && text !== store.draftOf(this.cell);
    this.box.dataset.state = isStale ? "stale" : state;
    setText(this.printed, overwritten(printed).trimEnd());
    this.picture.show(figure);
    // The verdict goes with its text. What was said of a mistake stays, to be read while it is mended.
    const advice = state === "failed" ? verdict.replace("Not right yet.\n", "") : "";
    setText(this.verdict, isStale ? `${OUT_OF_DATE}\n${advice}`.trim() : verdict);
  }
}
