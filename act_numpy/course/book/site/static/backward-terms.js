// Each gradient of chapter 7 as a sum, written as on paper.

// A given number, such as a weight, stays as short as it is.
function fourPlaces(number) {
  const isShort = Number(number.toFixed(2)) === number;
  return (isShort ? String(number) : number.toFixed(4)).replace("-", "−");
}

function bracketed(number) {
  const text = fourPlaces(number);
  return text.startsWith("−") ? `(${text})` : text;
}

// W_s gets a subscript and s^(1) a superscript.
function typeset(formula) {
  return formula.replace(/_(\w)/g, "<sub>$1</sub>").replace(/\^(\(.+?\))/g, "<sup>$1</sup>");
}

function productTerm(label, ...factors) {
  const [first, ...others] = factors;
  const arithmetic = [fourPlaces(first), ...others.map(bracketed)].join(" × ");
  const value = factors.reduce((a, b) => a * b);
  return { label, arithmetic: others.length ? arithmetic : "", value };
}

function outputSum({ y, dy }) {
  const terms = [productTerm("the output: y", y), productTerm("less the target", -ONE_UNIT.target)];
  return { place: { kind: "output" }, symbol: "dy", value: dy, terms, note: "" };
}

function meanStateSum({ w, dy }, { t, ds }) {
  const fromReadout = productTerm("readout: dy W_y", dy, w.W_y);
  const fromNextStep = productTerm("next step: its ds^(0)", ds);
  const terms = [t === 2 ? fromReadout : fromNextStep];
  const note = t === 2 ? "No step follows this one." : "This step has no target, so the readout adds nothing.";
  return { place: { kind: "mean", t }, symbol: "ds", value: ds, terms, note };
}

function activationSum({ t, N, ds, s_last }, { n, s, h, dh, da }) {
  const sum = { place: { kind: "activation", t, n }, symbol: `dh^(${n})`, value: dh };
  if (n === N) {
    return { ...sum, terms: [], note: "The last update gets R, whatever its h. So da is 0 too." };
  }
  const fromMeanField = {
    label: `mean field: ds (s^(${n}) − s^(${N}))`,
    arithmetic: `${fourPlaces(ds)} × (${fourPlaces(s)} − ${bracketed(s_last)})`,
    value: ds * (s - s_last),
  };
  const terms = [fromMeanField, productTerm("ponder cost: −τ", -ONE_UNIT.tau)];
  const note = `Through the sigmoid:<br>
    da^(${n}) = ${fourPlaces(dh)} × ${fourPlaces(h)} × (1 − ${fourPlaces(h)}) = ${fourPlaces(da)}`;
  return { ...sum, terms, note };
}

function stateSum({ w }, { t, N, ds }, { n, s, p, da, ds_n, dz, dz_next }) {
  const terms = [productTerm(`mean field: p^(${n}) ds`, p, ds)];
  if (n < N) {
    terms.push(productTerm(`halting unit: W_h da^(${n})`, w.W_h, da));
    terms.push(productTerm(`next update: W_s dz^(${n + 1})`, w.W_s, dz_next));
  }
  const note = `Through tanh:<br>
    dz^(${n}) = ${fourPlaces(ds_n)} × (1 − ${bracketed(s)}²) = ${fourPlaces(dz)}`;
  return { place: { kind: "state", t, n }, symbol: `ds^(${n})`, value: ds_n, terms, note };
}

function startSum({ w }, { t, updates, ds_start }) {
  const terms = [productTerm("next update: W_s dz^(1)", w.W_s, updates.at(-1).dz)];
  const note = t === 2
    ? "This state was the mean state of step 1."
    : "No step came before. Every dz and da is now known, and the weights below need only those.";
  return { place: { kind: "state", t, n: 0 }, symbol: "ds^(0)", value: ds_start, terms, note };
}

// In the order in which the backward pass finds them. `place` says where each stands in the picture.
function sumsOfThePass(pass) {
  const sums = [outputSum(pass)];
  for (const step of pass.steps) {
    sums.push(meanStateSum(pass, step));
    for (const update of step.updates) {
      sums.push(activationSum(step, update), stateSum(pass, step, update));
    }
    sums.push(startSum(pass, step));
  }
  return sums;
}

function weightSum({ dy, steps }, name) {
  const forEachUpdate = (formula, factorsOf) => ({
    note: `d${name} has one term for each update: ${formula}.`,
    terms: steps.flatMap((step) =>
      step.updates.map((update) => productTerm(`step ${step.t}, update ${update.n}`, ...factorsOf(update, step)))),
  });
  const forTheReadout = (formula, ...factors) => ({
    note: `d${name} has one term, since only step 2 has a target.`,
    terms: [productTerm(`readout: ${formula}`, ...factors)],
  });
  const { note, terms } = {
    W_x: forEachUpdate("dz x", ({ dz }, { x }) => [dz, x]),
    b: forEachUpdate("dz", ({ dz }) => [dz]),
    W_s: forEachUpdate("dz s^(n−1)", ({ dz, s_prev }) => [dz, s_prev]),
    W_h: forEachUpdate("da s^(n)", ({ da, s }) => [da, s]),
    b_h: forEachUpdate("da", ({ da }) => [da]),
    W_y: forTheReadout("dy s", dy, steps[0].mean),
    b_y: forTheReadout("dy", dy),
  }[name];
  return { symbol: `d${name}`, value: total(terms.map(({ value }) => value)), terms, note };
}

function noteAsHtml({ note }) {
  return typeset(`<p class="key">${note}</p>`);
}

function sumAsHtml({ symbol, value, terms }) {
  const rows = terms.map((term) => `<tr>
    <th scope="row">${term.label} <span class="arithmetic">${term.arithmetic}</span></th>
    <td>${fourPlaces(term.value)}</td></tr>`);
  return typeset(`<table class="terms"><tbody>${rows.join("")}</tbody>
    <tfoot><tr><th scope="row">${symbol}</th><td>${fourPlaces(value)}</td></tr></tfoot></table>`);
}
