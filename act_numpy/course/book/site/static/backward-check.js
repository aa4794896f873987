// The gradient check of one weight of chapter 7, as that weight is dragged.

// The nudges of two neighbouring stops meet, so the slider passes no jump without a stop on it.
const DRAG = { reach: 0.6, step: 0.01, delta: 0.005 };

// The stops of a weight's slider, each with its loss and its finite difference.
function stopsOf(name) {
  const count = Math.round((2 * DRAG.reach) / DRAG.step) + 1;
  return Array.from({ length: count }, (_, index) => {
    const value = Number((ONE_UNIT.weights[name] - DRAG.reach + index * DRAG.step).toFixed(2));
    const w = { ...ONE_UNIT.weights, [name]: value };
    const { loss, N } = unitForward(w);
    const difference = unitDifference(w, name, DRAG.delta);
    const isJump = String(difference.N_below) !== String(difference.N_above);
    return { value, w, loss, N, difference, isJump };
  });
}

// The loss against the weight, and the two slopes as lines through the present stop.
function lossPicture(stops, stop, gradient) {
  const losses = stops.map(({ loss }) => loss);
  const lowest = Math.min(...losses);
  const highest = Math.max(...losses);
  const first = stops[0].value;
  const last = stops.at(-1).value;
  const x = (value) => 45 + (280 * (value - first)) / (last - first);
  const y = (loss) => 130 - (105 * (loss - lowest)) / (highest - lowest);

  let path = "";
  let lastN = "";
  for (const { value, loss, N } of stops) {
    path += `${String(N) === lastN ? "L" : "M"}${x(value)} ${y(loss)}`; // lift the pen at a jump
    lastN = String(N);
  }
  const jumps = stops.filter(({ isJump }) => isJump).map(({ value }) => `M${x(value)} 5V150`);
  const lineOfSlope = (kind, slope) => {
    const radians = Math.atan2(y(slope) - y(0), x(1) - x(0));
    return `<path class="${kind}" d="M-40 0H40"
      transform="translate(${x(stop.value)} ${y(stop.loss)}) rotate(${(radians * 180) / Math.PI})"/>`;
  };
  return `<svg class="loss" viewBox="0 0 340 172" role="img" aria-label="The loss against the weight">
    <path class="axis" d="M45 5V150H325"/><path class="jumps" d="${jumps.join("")}"/>
    <path class="curve" d="${path}"/>
    ${lineOfSlope("gradient", gradient)}${lineOfSlope("difference", stop.difference.slope)}
    <circle cx="${x(stop.value)}" cy="${y(stop.loss)}" r="4" fill="currentcolor"/>
    <text x="22" y="${y(highest) + 4}">${highest.toFixed(2)}</text><text x="22" y="82">L</text>
    <text x="22" y="${y(lowest) + 4}">${lowest.toFixed(2)}</text>
    <text x="${x(first)}" y="167">${fourPlaces(first)}</text><text x="${x(last)}" y="167">${fourPlaces(last)}</text></svg>`;
}

function checkVerdict({ N, loss, isJump, difference: { N_below, N_above } }) {
  if (!isJump) return `L = ${fourPlaces(loss)}. N is ${N[0]} in step 1 and ${N[1]} in step 2, at both nudges.`;
  const index = N_below.findIndex((count, step) => count !== N_above[step]);
  return `Between the nudges, N of step ${index + 1} goes from ${N_below[index]} to ${N_above[index]}.
    The finite difference measures that jump, and the gradient does not.`;
}

function checkStatus(stop, gradient) {
  return `<table class="terms">
    <tr><th scope="row"><span class="gradient"></span>gradient</th><td>${fourPlaces(gradient)}</td></tr>
    <tr><th scope="row"><span class="difference"></span>finite difference, δ = ${DRAG.delta}</th>
    <td>${fourPlaces(stop.difference.slope)}</td></tr></table>
    <p class="key verdict ${stop.isJump ? "error" : ""}">${checkVerdict(stop)}</p>`;
}

// `onPass` gets the backward pass for the weights as they now stand.
function weightCheck(onPass) {
  const names = Object.keys(ONE_UNIT.weights);
  const choices = names.map((name) =>
    element("button", { type: "button", innerHTML: typeset(name), ariaLabel: name, onclick: () => choose(name) }));
  const symbol = element("span");
  const slider = input({ type: "range", step: DRAG.step, oninput: show });
  const output = element("output");
  const jumpButton = element("button", { type: "button", onclick: toNextJump }, "To the next jump");
  const resetButton = element("button", { type: "button", onclick: () => choose(chosen) }, "Reset");
  const picture = element("div");
  const status = element("div", { className: "check", role: "status" });
  const terms = element("div", { className: "weight" });
  let chosen = null;
  let stops = [];

  function choose(name) {
    chosen = name;
    stops = stopsOf(name);
    choices.forEach((choice, index) => choice.setAttribute("aria-pressed", names[index] === name));
    symbol.innerHTML = typeset(name);
    slider.min = stops[0].value;
    slider.max = stops.at(-1).value;
    slider.value = ONE_UNIT.weights[name];
    jumpButton.disabled = !stops.some(({ isJump }) => isJump);
    jumpButton.textContent = jumpButton.disabled ? "N does not depend on it" : "To the next jump";
    show();
  }

  function toNextJump() {
    const jumps = stops.filter(({ isJump }) => isJump).map(({ value }) => value);
    slider.value = jumps.find((value) => value > slider.valueAsNumber) ?? jumps[0];
    show();
  }

  function show() {
    const stop = stops[Math.round((slider.valueAsNumber - stops[0].value) / DRAG.step)];
    const pass = unitPass(stop.w);
    const sum = weightSum(pass, chosen);
    output.textContent = fourPlaces(stop.value);
    picture.innerHTML = lossPicture(stops, stop, sum.value);
    status.innerHTML = checkStatus(stop, sum.value);
    terms.innerHTML = noteAsHtml(sum) + sumAsHtml(sum);
    onPass(pass);
  }

  choose("b_h");
  const hint = `Choose a weight, and drag it to a dotted line, where an N changes. The nudge δ is large
    so that you can hit one. That may cost the finite difference its last digit.`;
  return [
    element("p", {}, hint),
    element("div", { className: "row choices", role: "group", ariaLabel: "The weight" }, ...choices),
    picture,
    element("div", { className: "row" }, element("label", {}, symbol, slider, output), jumpButton, resetButton),
    status,
    terms,
  ];
}
