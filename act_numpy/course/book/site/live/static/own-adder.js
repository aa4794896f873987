// The live adder, on the weights that the reader's code has saved in a file.

import * as store from "./store.js";
import { unzipSync } from "./zip/fflate.js";

const ARRAYS = { "<f8": Float64Array, "<f4": Float32Array };

// A .npy file is a line that describes the array, and then its numbers.
function arrayIn(bytes) {
  const start = 10 + bytes[8] + 256 * bytes[9];
  const header = new TextDecoder().decode(bytes.subarray(10, start));
  const [, type, isByColumn, sizes] = header.match(/'descr': '(.*)', 'fortran_order': (\w+), 'shape': \((.*)\)/);
  const numbers = [...new ARRAYS[type](bytes.slice(start).buffer)];
  if (!numbers.every(Number.isFinite)) throw new Error("not all numbers");
  const [rows, columns] = sizes.match(/\d+/g).map(Number);
  if (!columns) return numbers;
  const entry = (row, column) => numbers[isByColumn === "True" ? column * rows + row : row * columns + column];
  return Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => entry(row, column)));
}

function weightsIn(npz) {
  const files = Object.entries(unzipSync(npz));
  return Object.fromEntries(files.map(([name, bytes]) => [name.replace(".npy", ""), arrayIn(bytes)]));
}

export function ownAdder(name) {
  const figure = element("div", { className: "live own-adder" });
  let shown = null;
  store.watch(() => {
    const stored = store.get(`file/${name}`);
    figure.hidden = !stored;
    if (!stored || stored === shown) return;
    shown = stored;
    try {
      const weights = weightsIn(store.fromBase64(stored));
      figure.replaceChildren(...adderFigure({ ...weights, isRing: true }, `your own ${name}`));
    } catch {
      figure.replaceChildren(element("p", {}, `Your ${name} is not an adder's weights, or they are not all numbers.`));
    }
  });
  return figure;
}
