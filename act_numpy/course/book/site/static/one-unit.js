// The problem of chapter 7: one hidden unit and two steps, forward and backward.

const ONE_UNIT = {
  weights: { W_x: 0.4, b: -0.2, W_s: 0.6, W_h: -2, b_h: 0.8, W_y: 1.5, b_y: 0.2 },
  inputs: [2, -1],
  target: 1.2,
  tau: 0.1,
};

function total(numbers) {
  return numbers.reduce((a, b) => a + b);
}

function unitStepForward(w, x, start) {
  const states = [start];
  const h = [];
  do {
    const s = Math.tanh(w.W_x * x + w.b + w.W_s * states.at(-1));
    states.push(s);
    h.push(1 / (1 + Math.exp(-(w.W_h * s + w.b_h))));
  } while (!hasHalted(total(h)));
  const { N, R, p } = spendBudget(h);
  const updates = h.map((_, i) => ({ n: i + 1, s_prev: states[i], s: states[i + 1], h: h[i], p: p[i] }));
  const mean = total(updates.map(({ p, s }) => p * s));
  return { x, updates, mean, N, rho: N + R };
}

function unitForward(w) {
  const first = unitStepForward(w, ONE_UNIT.inputs[0], 0);
  const second = unitStepForward(w, ONE_UNIT.inputs[1], first.mean);
  const y = w.W_y * second.mean + w.b_y;
  const loss = 0.5 * (y - ONE_UNIT.target) ** 2 + ONE_UNIT.tau * (first.rho + second.rho);
  return { first, second, y, loss, N: [first.N, second.N] };
}

// The step with its gradients. Its updates are now in the order of the backward pass.
function unitStepBackward(w, ds, step) {
  const s_last = step.updates.at(-1).s;
  const updates = [];
  let dz_next = 0;
  for (const update of step.updates.toReversed()) {
    const { n, s, h, p } = update;
    const dh = n === step.N ? 0 : ds * (s - s_last) - ONE_UNIT.tau;
    const da = dh * h * (1 - h);
    const ds_n = p * ds + w.W_h * da + w.W_s * dz_next;
    const dz = ds_n * (1 - s ** 2);
    updates.push({ ...update, dh, da, ds_n, dz, dz_next });
    dz_next = dz;
  }
  return { ...step, updates, s_last, ds, ds_start: w.W_s * dz_next };
}

// Both passes. The steps are in the order of the backward pass too, and t is a step's number.
function unitPass(w) {
  const forward = unitForward(w);
  const dy = forward.y - ONE_UNIT.target;
  const second = unitStepBackward(w, dy * w.W_y, forward.second);
  const first = unitStepBackward(w, second.ds_start, forward.first);
  return { w, y: forward.y, dy, steps: [{ t: 2, ...second }, { t: 1, ...first }] };
}

// The central difference of the loss, and the N of both steps at each of its two nudges.
function unitDifference(w, name, delta) {
  const below = unitForward({ ...w, [name]: w[name] - delta });
  const above = unitForward({ ...w, [name]: w[name] + delta });
  return { slope: (above.loss - below.loss) / (2 * delta), N_below: below.N, N_above: above.N };
}
