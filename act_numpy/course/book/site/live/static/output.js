// What a cell has printed, and how it ended. It is stored with the text that was run, and shown as text.

import * as store from "./store.js";

// As in a terminal, a carriage return starts its line again.
function overwritten(printed) {
  return printed.split("\n").map((line) => line.split("\r").findLast((part) => part) ?? "").join("\n");
}

export class Output {
  printed = element("pre", { className: "printed", tabIndex: 0 });
  verdict = element("pre", { className: "verdict", role: "status" });
  box = element("div", { className: "result" }, this.printed, this.verdict);
  running = null; // the result, while it is being made

  constructor(cell) {
    this.cell = cell;
    store.watch(() => this.draw());
  }

  // ask(listen) sets Python to work, and gives its verdict.
  async follow(ask) {
    if (this.running) return;
    const result = { text: store.draftOf(this.cell), state: "running", printed: "", verdict: "Running…" };
    this.running = result;
    this.draw();
    try {
      result.verdict = await ask((message) => this.hear(message));
      result.state = "done";
    } catch (error) {
      result.verdict = error.message;
      result.state = "failed";
    }
    this.running = null;
    store.set(`result/${this.cell.key}`, JSON.stringify({ ...result, printed: overwritten(result.printed) }));
  }

  hear({ text }) {
    this.running.printed += text;
    this.draw();
  }

  draw() {
    const stored = JSON.parse(store.get(`result/${this.cell.key}`));
    const result = this.running ?? (stored?.text === store.draftOf(this.cell) ? stored : null);
    this.box.dataset.state = result?.state ?? "";
    this.printed.textContent = overwritten(result?.printed ?? "").trimEnd();
    if (this.verdict.textContent !== (result?.verdict ?? "")) this.verdict.textContent = result?.verdict ?? "";
  }
}
