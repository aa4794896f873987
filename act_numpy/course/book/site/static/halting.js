// Chapters 4 to 6 for one example.

function hasHalted(spent, epsilon = 0.01) {
  return spent >= 1 - epsilon - 1e-12;
}

function spendBudget(h, epsilon = 0.01) {
  const p = h.map(() => 0);
  let spent = 0;
  let N = 1;
  while (N < h.length && !hasHalted(spent + h[N - 1], epsilon)) {
    p[N - 1] = h[N - 1];
    spent += h[N - 1];
    N += 1;
  }
  const R = 1 - spent;
  p[N - 1] = R;
  return { N, R, p };
}

// The example of chapter 6.
function ponderExample(h) {
  const states = [1, 2, 4];
  const target = 2;
  const tau = 0.1;
  const { N, R, p } = spendBudget(h);
  const s = p[0] * states[0] + p[1] * states[1] + p[2] * states[2];
  const rho = N + R;
  const loss = 0.5 * (s - target) ** 2 + tau * rho;
  const ds = s - target;
  const dh = states.map((state, n) => (n + 1 < N ? ds * (state - states[N - 1]) - tau : 0));
  return { N, R, p, s, rho, loss, dh };
}
