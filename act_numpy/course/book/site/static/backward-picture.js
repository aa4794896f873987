// The picture of chapter 7's backward pass: the readout at the top, then step 2, then step 1.

const FLOW = { width: 326, readoutHeight: 22, stepHeight: 146, boxHeight: 32, gap: 16 };

// SVG has no <sup>.
function raised(symbol) {
  return symbol.replace(/\^(.+)/, '<tspan dy="-4" font-size="9">$1</tspan>');
}

function flowArrow(path) {
  return `<path class="arrow" d="${path}" marker-end="url(#flow-head)"/>`;
}

function flowBar(kind, y, text) {
  return `<rect class="${kind}" x="1" y="${y}" width="${FLOW.width}" height="22" rx="4"/>
    <text x="${FLOW.width / 2}" y="${y + 15}">${text}</text>`;
}

function flowBox(kind, x, y, width, symbol, number) {
  return `<rect class="${kind}" x="${x - width / 2}" y="${y}" width="${width}" height="${FLOW.boxHeight}" rx="4"/>
    <text x="${x}" y="${y + (number ? 14 : 21)}">${raised(symbol)}</text>
    <text class="number" x="${x}" y="${y + 27}">${number}</text>`;
}

// One gradient's box, and the arrows that bring it its terms. `number` is "" until it is known.
function flowShapes({ kind, t, n }, symbol, number, pass) {
  const equation = number ? `${symbol} = ${number}` : symbol;
  if (kind === "output") return flowBar("plain", 1, `readout: ${equation}`);

  const { N } = pass.steps.find((step) => step.t === t);
  const space = N < 4 ? 20 : 9;
  const width = Math.min(64, (FLOW.width - N * space) / (N + 1));
  const middleOf = (column) => 1 + width / 2 + (column * (FLOW.width - width)) / N;
  const x = middleOf(n);
  const barTop = FLOW.readoutHeight + FLOW.gap + (2 - t) * FLOW.stepHeight;
  const statesTop = barTop + 22 + FLOW.gap;
  const activationsTop = statesTop + FLOW.boxHeight + FLOW.gap;
  const bottom = activationsTop + FLOW.boxHeight;

  if (kind === "mean") {
    const from = t === 2 ? FLOW.readoutHeight + 1 : statesTop + FLOW.boxHeight - FLOW.stepHeight;
    return flowArrow(`M24 ${from}V${barTop}`) + flowBar("state", barTop, `step ${t}: ${equation}`);
  }
  if (kind === "activation") {
    const fromMeanField = flowArrow(`M${FLOW.width + 1} ${barTop + 11}h10V${bottom + 15}H${x}V${bottom}`);
    const fromPonderCost = `<text class="tau" x="${x - 15}" y="${bottom + 15}">−τ</text>`;
    const arrows = n < N ? fromMeanField + fromPonderCost : "";
    return arrows + flowBox("activation", x, activationsTop, width, symbol, number);
  }
  let arrows = "";
  if (n > 0) arrows += flowArrow(`M${x} ${barTop + 22}V${statesTop}`);
  if (n > 0 && n < N) arrows += flowArrow(`M${x} ${activationsTop}V${statesTop + FLOW.boxHeight}`);
  if (n < N) arrows += flowArrow(`M${middleOf(n + 1) - width / 2} ${statesTop + FLOW.boxHeight / 2}H${x + width / 2}`);
  return arrows + flowBox(n > 0 ? "state" : "plain", x, statesTop, width, symbol, number);
}

// The sums up to the one at `now` are known.
function flowPicture(pass, sums, now) {
  const groups = sums.map(({ place, symbol, value }, index) => {
    const number = index <= now ? fourPlaces(value) : "";
    return `<g class="${index === now ? "now" : ""}">${flowShapes(place, symbol, number, pass)}</g>`;
  });
  const [current] = groups.splice(now, 1); // it is drawn last, since some arrows share a line
  return `<svg class="flow" viewBox="0 0 340 320" role="img" aria-label="The backward pass, through step 2 and then step 1">
    <marker id="flow-head" markerUnits="userSpaceOnUse" markerWidth="7" markerHeight="8" refX="7" refY="4" orient="auto">
    <path d="M0 0L7 4L0 8z" fill="currentcolor"/></marker>
    ${groups.join("")}${current}</svg>`;
}
