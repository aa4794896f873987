// The two figures in which the reader drags the h.

function shown(number) {
  return String(Number(number.toFixed(3))).replace("-", "−");
}

function numberRow(heading, numbers) {
  return tableRow(heading, numbers.map((number) => element("td", {}, shown(number))));
}

// One column for each update.
function fillTable(table, h, ...rows) {
  const heads = h.map((_, n) => element("th", { scope: "col" }, `update ${n + 1}`));
  table.replaceChildren(element("tr", {}, element("td"), ...heads), ...rows);
}

function capNote(h) {
  const sum = h.reduce((a, b) => a + b);
  return hasHalted(sum) ? "" : `The h never add up to 0.99, so the cap M = ${h.length} ends the step.`;
}

// One slider for each h. `draw` gets all the h, and the place of the one that moved last.
function sliders(start, firstMoved, draw) {
  const h = [...start];
  const labels = start.map((value, n) => {
    const slider = input({ type: "range", min: 0, max: 1, step: 0.005, value });
    const output = element("output", {}, shown(value));
    slider.addEventListener("input", () => {
      h[n] = slider.valueAsNumber;
      output.textContent = shown(h[n]);
      draw(h, n);
    });
    const name = element("span", {}, "h", element("sup", {}, `(${n + 1})`));
    return element("label", {}, name, slider, output);
  });
  draw(h, firstMoved);
  return element("div", { className: "row" }, ...labels);
}

// It has five equal columns, like the table under it: the axis, and the four updates.
function budgetPicture(h, { N, R, p }) {
  const y = (spent) => 175 - 135 * spent;
  let shapes = "";
  let spent = 0;
  for (let n = 0; n < h.length; n++) {
    const x = 68 * (n + 1) + 4;
    if (n >= N) {
      shapes += `<text x="${x + 30}" y="110">not made</text>`;
      continue;
    }
    const isLast = n === N - 1;
    const fill = isLast ? "var(--remainder)" : "var(--spent)";
    const label = isLast ? `R = ${shown(R)}` : shown(p[n]);
    spent += p[n];
    shapes += `<rect x="${x}" y="${y(spent)}" width="60" height="${135 * p[n]}" fill="${fill}"/>
      <text x="${x + 30}" y="${y(spent) - 6}">${label}</text>`;
  }
  return `<svg viewBox="0 15 340 168" role="img" aria-label="The budget, spent update by update">
    ${shapes}
    <path d="M66 ${y(0)}H340" stroke="currentcolor"/>
    <path d="M66 ${y(0.99)}H340" stroke="currentcolor" stroke-dasharray="4"/>
    <text x="45" y="${y(0) + 4}">0</text><text x="45" y="${y(0.99) + 4}">0.99</text></svg>`;
}

inPlaceOf("04-budget.png", () => {
  const picture = element("div");
  const table = element("table", { className: "updates" });
  const status = element("p", { className: "status", role: "status" });
  const controls = sliders([0.1, 0.3, 0.4, 0.4], 0, (h) => {
    const halting = spendBudget(h);
    const { N, R, p } = halting;
    picture.innerHTML = budgetPicture(h, halting);
    fillTable(table, h, numberRow("asks for h", h), numberRow("gets p", p));
    status.textContent = `${capNote(h)}
      N = ${N}. Update ${N} asks for ${shown(h[N - 1])}, and gets R = ${shown(R)}.`;
  });
  const hint = "Drag an h. Can you make the last update get more than it asks for?";
  return [element("p", {}, hint), controls, picture, table, status];
});

// The ponder, as the h that moved last goes from 0 to 1.
function ponderPicture(h, moved) {
  const x = (value) => 45 + 280 * value;
  const y = (rho) => 150 - 65 * (rho - 2);
  let path = "";
  let lastN = 0;
  for (let step = 0; step <= 400; step++) {
    const { N, rho } = ponderExample(h.map((value, n) => (n === moved ? step / 400 : value)));
    path += `${N === lastN ? "L" : "M"}${x(step / 400)} ${y(rho)}`; // lift the pen at a jump
    lastN = N;
  }
  const ticks = [2, 3, 4].map((rho) => `<text x="32" y="${y(rho) + 4}">${rho}</text>`);
  return `<svg viewBox="0 0 340 190" role="img" aria-label="The ponder against one h">
    <path d="M45 15V160H325" fill="none" stroke="currentcolor"/>
    <path d="${path}" fill="none" stroke="var(--spent)" stroke-width="3"/>
    <circle cx="${x(h[moved])}" cy="${y(ponderExample(h).rho)}" r="6" fill="var(--remainder)"/>
    ${ticks.join("")}<text x="10" y="${y(3) + 4}">ρ</text>
    <text x="${x(0)}" y="178">0</text><text x="${x(1)}" y="178">1</text>
    <text x="${x(0.5)}" y="182">h<tspan dy="-5" font-size="10">(${moved + 1})</tspan></text></svg>`;
}

inPlaceOf("06-jump.png", () => {
  const picture = element("div");
  const table = element("table", { className: "updates" });
  const status = element("p", { className: "status", role: "status" });
  const controls = sliders([0.2, 0.3, 0.6], 1, (h, moved) => {
    const { N, R, p, rho, loss, dh } = ponderExample(h);
    picture.innerHTML = ponderPicture(h, moved);
    fillTable(table, h, numberRow("h", h), numberRow("p", p), numberRow("∂L/∂h", dh));
    status.textContent = `${capNote(h)}
      N = ${N} and R = ${shown(R)}, so ρ = ${shown(rho)}. L = ${shown(loss)}.
      Update ${N} is the last, so its h gets no gradient.`;
  });
  const hint = "Drag the second h, and find the jump. Then drag the third.";
  return [element("p", {}, hint), controls, picture, table, status];
});
