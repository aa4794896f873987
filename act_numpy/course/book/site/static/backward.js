// The figure in which the reader walks back through chapter 7, one gradient at a time.

function weightsNote(w) {
  const moved = Object.keys(w).find((name) => w[name] !== ONE_UNIT.weights[name]);
  return moved ? `You have dragged ${moved} to ${fourPlaces(w[moved])}.` : "The weights are the chapter's.";
}

function backwardFigure() {
  const weights = element("div", { className: "key" });
  const picture = element("div");
  const previousButton = element("button", { type: "button", onclick: () => move(-1) }, "Previous");
  const nextButton = element("button", { type: "button", onclick: () => move(1) });
  const progress = element("span", { className: "key" });
  const working = element("div", { className: "working", role: "status" });
  let pass = null;
  let sums = [];
  let now = 0;

  function move(by) {
    now = (now + by + sums.length) % sums.length;
    show();
  }

  // A new N adds gradients or takes some away. The reader stays at theirs, or goes to the last.
  function showPass(newPass) {
    const newSums = sumsOfThePass(newPass);
    if (pass) {
      const { place, symbol } = sums[now];
      const index = newSums.findIndex((sum) => sum.place.t === place.t && sum.symbol === symbol);
      now = index === -1 ? newSums.length - 1 : index;
    }
    pass = newPass;
    sums = newSums;
    show();
  }

  function show() {
    picture.innerHTML = flowPicture(pass, sums, now);
    working.innerHTML = sumAsHtml(sums[now]) + noteAsHtml(sums[now]);
    progress.textContent = `${now + 1} of ${sums.length}`;
    weights.innerHTML = typeset(weightsNote(pass.w));
    nextButton.textContent = now === sums.length - 1 ? "Start again" : "Next gradient";
  }

  return [
    element("p", {}, "Walk back from the output. Can you name a gradient's terms before you see them?"),
    weights,
    picture,
    element("div", { className: "row" }, previousButton, nextButton, progress),
    working,
    ...weightCheck(showPass),
  ];
}

inPlaceOf("07-jumps.png", () => [element("div", { className: "backward" }, ...backwardFigure())]);
