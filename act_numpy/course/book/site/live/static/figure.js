// Draws what act_numpy/course/book/live/figures.py has gathered, with one chart of Chart.js for each panel.

import "./chart/chart.js";

const DASHES = { "--": [7, 4], ":": [2, 3] };
const MARKERS = { ".": "circle", o: "circle", s: "rect", x: "crossRot", X: "crossRot", "^": "triangle" };
const LOG = "logarithmic";

Chart.defaults.color = "#222";
Chart.defaults.font.size = 13;

function lineOf({ x, y, color, marker, linestyle }) {
  return {
    data: x.map((_, n) => ({ x: x[n], y: y[n] })),
    showLine: linestyle !== "",
    borderColor: color,
    backgroundColor: color,
    borderDash: DASHES[linestyle] ?? [],
    borderWidth: 2,
    pointStyle: MARKERS[marker] ?? false,
    pointRadius: marker === "." ? 1.5 : 4,
  };
}

// Their outline is a line, which is filled down to zero.
function barsOf({ x, y, width, color }) {
  const corners = (_, n) => {
    const left = x[n] - width / 2;
    const right = x[n] + width / 2;
    return [{ x: left, y: 0 }, { x: left, y: y[n] }, { x: right, y: y[n] }, { x: right, y: 0 }];
  };
  return { data: x.flatMap(corners), showLine: true, fill: "origin", backgroundColor: color, borderWidth: 0, pointStyle: false };
}

function drawMesh({ ctx, scales }, { x, y, colors, rows }) {
  const across = (column) => Math.round(scales.x.getPixelForValue(x[column]));
  const down = (row) => Math.round(scales.y.getPixelForValue(y[row]));
  rows.forEach((runs, row) => {
    let column = 0;
    for (const [colour, length] of runs) {
      ctx.fillStyle = colors[colour];
      ctx.fillRect(across(column), down(row), across(column + length) - across(column), down(row + 1) - down(row));
      column += length;
    }
  });
}

function drawRule({ ctx, scales }, { x, y, slope, color, linestyle }) {
  const { min, max } = slope === null ? scales.y : scales.x;
  const pointAt = (value) => (slope === null ? [x, value] : [value, y + slope * (value - x)]);
  ctx.beginPath();
  for (const [across, up] of [min, max].map(pointAt)) {
    ctx.lineTo(scales.x.getPixelForValue(across), scales.y.getPixelForValue(up));
  }
  ctx.strokeStyle = color;
  ctx.lineWidth = 1.5;
  ctx.setLineDash(DASHES[linestyle] ?? []);
  ctx.stroke();
}

function axisOf(label = "", scale, [from, to] = []) {
  const reverse = from != null && to != null && from > to;
  const [min, max] = (reverse ? [to, from] : [from, to]).map((limit) => limit ?? undefined);
  const axis = { min, max, reverse, title: { display: label !== "", text: label }, grid: { drawOnChartArea: false } };
  const ticks = { includeBounds: false, maxTicksLimit: 7, maxRotation: 0 };
  if (scale !== "log") return { ...axis, type: "linear", ticks };
  const afterBuildTicks = (built) => (built.ticks = powersOfTen(built));
  return { ...axis, type: LOG, afterBuildTicks, ticks: { ...ticks, callback: (value) => value.toExponential(0) } };
}

function powersOfTen({ min, max }) {
  const first = Math.ceil(Math.log10(min) - 1e-9);
  const count = Math.floor(Math.log10(max) + 1e-9) - first + 1;
  if (count < 2) return [{ value: min }, { value: max }];
  return Array.from({ length: count }, (_, n) => ({ value: 10 ** (first + n) }));
}

function chartOf(canvas, panel) {
  const x = axisOf(panel.xlabel, panel.xscale, panel.xlim);
  const y = axisOf(panel.ylabel, panel.yscale, panel.ylim);
  if (panel.xticks) {
    x.afterBuildTicks = (built) => (built.ticks = panel.xticks.map((value) => ({ value })));
    x.ticks = { autoSkip: false, callback: (value, place) => panel.xticklabels?.[place] ?? value };
  }
  const beforeDatasetsDraw = (chart) => {
    chart.ctx.save();
    Chart.helpers.clipArea(chart.ctx, chart.chartArea);
    panel.meshes.forEach((mesh) => drawMesh(chart, mesh));
    panel.rules.forEach((rule) => drawRule(chart, rule));
    Chart.helpers.unclipArea(chart.ctx);
    chart.ctx.restore();
  };
  const plugins = { legend: false, tooltip: false, colors: false, title: { display: Boolean(panel.title), text: panel.title } };
  return new Chart(canvas, {
    type: "scatter",
    data: { datasets: [...panel.lines.map(lineOf), ...panel.bars.map(barsOf)] },
    options: { animation: false, events: [], locale: "en", maintainAspectRatio: false, scales: { x, y }, plugins },
    plugins: [{ id: "meshes and rules", beforeDatasetsDraw }],
  });
}

// It is text of the page, so that a long name wraps.
function legendOf(panels) {
  const named = panels.flatMap(({ lines, bars }) => [...lines, ...bars]).filter(({ label }) => label);
  return named.map(({ label, color, linestyle }) => {
    const sample = element("i");
    sample.style.borderTopColor = color;
    sample.style.borderTopStyle = { "--": "dashed", ":": "dotted" }[linestyle] ?? "solid";
    return element("span", {}, sample, label);
  });
}

export class Picture {
  box = element("div", { className: "own-figure", hidden: true });
  charts = [];
  shown = null;

  show(figure) {
    if (figure === this.shown) return;
    this.shown = figure;
    this.charts.forEach((chart) => chart.destroy());
    this.box.hidden = !figure;
    const { columns = 1, panels = [] } = figure ?? {};
    const canvases = panels.map(({ title = "", xlabel = "x", ylabel = "y" }) => {
      return element("canvas", { role: "img", ariaLabel: `Your figure: ${ylabel} against ${xlabel}. ${title}` });
    });
    const grid = element("div", { className: "panels" }, ...canvases.map((canvas) => element("div", {}, canvas)));
    grid.style.setProperty("--columns", columns > 3 ? 2 : columns);
    this.box.replaceChildren(element("p", {}, ...legendOf(panels)), grid);
    this.charts = panels.map((panel, n) => chartOf(canvases[n], panel));
  }
}
