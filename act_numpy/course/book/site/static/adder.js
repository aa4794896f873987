// The adder of tutorials/long_addition.py, with weights like those in adder-weights.js.

const MAX_DIGITS = 60;
const SPARE_UPDATES = 10;
const WHOLE_NUMBER = /^\+?(\d+|[1-9]\d{0,2}([,_'’\s])\d{3}(\2\d{3})*)$/;
const SUMS_TO_TRY = {
  "a long carry": ["27481726354817", "31518273647596"],
  "an easy sum": ["4,817", "2,596"],
  "all nines": ["999,999,999", "1"],
  "60 digits": ["3141592653".repeat(6), "2718281828".repeat(6)],
};

function dot(a, b) {
  return a.reduce((sum, entry, i) => sum + entry * b[i], 0);
}

function largestAt(numbers) {
  return numbers.indexOf(Math.max(...numbers));
}

// Two strings of digits, with the spare column -> the digits after each update, each N, the sum.
function think(w, top, bottom) {
  const zeros = w.b.map(() => 0);
  const M = top.length + SPARE_UPDATES;
  const columns = [...top].map((digit, c) => ({
    pair: Number(digit + bottom[c]),
    s: zeros,
    spent: 0,
    N: 0,
    halted: false,
    meanY: w.b_y.map(() => 0),
  }));
  const history = [];
  while (columns.some((column) => !column.halted)) {
    const beyond = w.isRing ? columns[0].s : zeros; // chapter 9's last column reads its first
    const before = [...columns.map((column) => column.s), beyond];
    for (const [c, column] of columns.entries()) {
      if (column.halted) continue;
      column.s = w.b.map((b, i) => {
        const u = w.W_x[i][column.pair] + b;
        return Math.tanh(u + dot(w.W_n[i], before[c + 1]) + dot(w.W_s[i], before[c]));
      });
      const h = 1 / (1 + Math.exp(-dot(w.W_h[0], column.s) - w.b_h[0]));
      const y = w.b_y.map((b, k) => dot(w.W_y[k], column.s) + b);
      column.N += 1;
      column.halted = hasHalted(column.spent + h) || column.N === M;
      const p = column.halted ? 1 - column.spent : h;
      column.meanY = column.meanY.map((mean, k) => mean + p * y[k]);
      column.spent += h;
      column.digit = largestAt(y);
    }
    history.push(columns.map((column) => column.digit));
  }
  const N = columns.map((column) => column.N);
  const sum = columns.map((column) => largestAt(column.meanY)).join("");
  return { history, N, sum };
}

function canBecomeWhole(text) {
  return ["", "0", "00", "000"].some((rest) => WHOLE_NUMBER.test(text + rest));
}

class Unfinished extends Error {}

// A number as someone typed it -> its digits, with no leading zeros.
function typedDigits(typed, which) {
  const text = typed.trim().replace(/[０-９，]/g, (wide) => wide.normalize("NFKC"));
  const digits = text.replace(/\D/g, "").replace(/^0+(?=\d)/, "");
  if (digits.length > MAX_DIGITS) {
    throw new Error(`The ${which} number has ${digits.length} digits: the limit is ${MAX_DIGITS}.`);
  }
  if (WHOLE_NUMBER.test(text)) return digits;

  let before = "";
  for (const character of text) {
    if (!canBecomeWhole(before + character)) {
      const end = before.length > 8 ? `…${before.slice(-8)}` : before;
      const place = before ? `follow “${end}”` : "come first";
      throw new Error(`In the ${which} number, “${character}” cannot ${place}.
        Type a whole number like 4817 or 4,817.`);
    }
    before += character;
  }
  if (digits === "") throw new Unfinished(`Type the ${which} number.`);
  throw new Unfinished(`The last group of the ${which} number needs three digits.`);
}

function solve(weights, typedFirst, typedSecond) {
  const first = typedDigits(typedFirst, "first");
  const second = typedDigits(typedSecond, "second");
  const C = Math.max(first.length, second.length) + 1;
  const right = String(BigInt(first) + BigInt(second)).padStart(C, "0");
  return { first, second, right, ...think(weights, first.padStart(C, "0"), second.padStart(C, "0")) };
}

function sumTable({ first, second, right, history, N }, updates) {
  const cell = (text, className = "") => element("td", { className }, String(text));
  const numberRow = (sign, digits) => tableRow(sign, [...digits.padStart(N.length)].map((d) => cell(d)));
  const updateRows = history.slice(0, updates).map((digits, index) => {
    const cells = digits.map((digit, c) => {
      if (index >= N[c]) return cell("·", "halted");
      return cell(digit, digit === Number(right[c]) ? "right" : "wrong");
    });
    return tableRow(`${index + 1}:`, cells);
  });
  const countRow = tableRow("N", N.map((count) => cell(count <= updates ? count : "")));
  const head = element("thead", {}, numberRow("", first), numberRow("+", second));
  const body = element("tbody", {}, ...updateRows);
  return element("table", {}, head, body, element("tfoot", {}, countRow));
}

// The carry that the slowest column waits for comes one column nearer with each update.
function carryColumn({ N }, updates) {
  const slowest = largestAt(N);
  return Math.min(slowest + N[slowest] - updates, N.length - 1);
}

function followCarry(sheet, column) {
  const cell = sheet.querySelectorAll("tbody tr:last-child td")[column];
  sheet.scrollLeft = cell.offsetLeft - sheet.clientWidth / 2;
  sheet.scrollTop = sheet.scrollHeight;
  markIfCut(sheet);
}

function sumStatus({ right, history, N, sum }, updates) {
  const thinking = N.filter((count) => count > updates).length;
  if (thinking) return `After update ${updates}, columns still thinking: ${thinking} of ${N.length}.`;
  const verdict = sum === right ? "which is right" : "which is wrong";
  const mean = (N.reduce((a, b) => a + b) / N.length).toFixed(1);
  return `The network says ${BigInt(sum)}, ${verdict}. Its slowest column made ${history.length}
    updates, and the mean is ${mean}.`;
}

function adderFigure(weights, whose = "the network of chapter 9") {
  const button = (text, onclick) => element("button", { type: "button", onclick }, text);
  const row = (...children) => element("div", { className: "row" }, ...children);
  const field = () => input({ type: "text", inputMode: "numeric", oninput: read, onchange: read, onkeydown: playOnEnter });
  const fields = [field(), field()];
  const playButton = button("Play", () => (timer ? pause() : play()));
  const stepButton = button("Step", () => { pause(); step(); showStage(); });
  const sheet = element("div", { className: "sheet", tabIndex: 0, role: "group", ariaLabel: "The sum" });
  const status = element("p", { className: "status", role: "status" });
  const stage = element("div", { className: "stage" }, row(playButton, stepButton), status, sheet);
  let solved = null;
  let updates = 0;
  let timer = null;

  function show(count) {
    updates = count;
    status.textContent = sumStatus(solved, updates); // first, since the sheet gets the room it leaves
    sheet.replaceChildren(sumTable(solved, updates));
    followCarry(sheet, carryColumn(solved, updates));
    if (updates === solved.history.length) pause();
  }

  function showStage() {
    stage.scrollIntoView({ block: "nearest" });
  }

  function step() {
    show(updates === solved.history.length ? 1 : updates + 1);
  }

  function play() {
    timer = setInterval(step, 500);
    playButton.textContent = "Pause";
    step();
    showStage();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    playButton.textContent = "Play";
  }

  function playOnEnter(event) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    playButton.focus(); // a phone puts its keyboard away
    read();
    if (solved) play();
  }

  function read(event) {
    pause();
    status.classList.remove("error");
    try {
      solved = solve(weights, fields[0].value, fields[1].value);
      show(solved.history.length);
    } catch (error) {
      const isStillTyping = error instanceof Unfinished && event?.type === "input";
      solved = null;
      sheet.replaceChildren();
      markIfCut(sheet);
      status.textContent = error.message;
      status.classList.toggle("error", !isStillTyping);
    }
    playButton.disabled = !solved;
    stepButton.disabled = !solved;
  }

  function fill([first, second]) {
    fields[0].value = first;
    fields[1].value = second;
    read();
  }

  fill(SUMS_TO_TRY["a long carry"]);
  const examples = Object.entries(SUMS_TO_TRY).map(([name, sum]) => button(name, () => { fill(sum); play(); }));
  const labelled = (text, box) => element("label", {}, element("span", {}, text), box);
  const key = `Each row is one update, and a wrong digit is underlined. A dot is a column that has
    halted, and N counts its updates.`;
  return [
    element("p", {}, `Type two numbers, and watch ${whose} add them.`),
    row(labelled("first", fields[0]), labelled("second", fields[1])),
    row("or try", ...examples),
    stage,
    element("p", { className: "key" }, key),
  ];
}

inPlaceOf("carry.png", () => adderFigure(ADDER_WEIGHTS));
