// The page's side of Python: it starts the worker, hands it one request at a time, and can stop it.

import { REBUILT, course, isRebuilt } from "./course.js";
import * as store from "./store.js";
import { button, dock } from "./widgets.js";

const requests = []; // the first is the one at work
let worker = null;
let loaded = 0;

const status = element("span", { role: "status" });
const howFar = element("span"); // it changes too often to be read aloud
const progress = element("progress", { ariaLabel: "How far Python is" });
const stopButton = button("Stop (Ctrl+.)", () => stop("Stopped."));
const bar = element("div", { className: "python-bar", hidden: true }, element("span", {}, status, " ", howFar), progress, stopButton);
dock.append(bar);

addEventListener("keydown", (event) => {
  if (event.key !== "." || !(event.ctrlKey || event.metaKey) || !isBusy()) return;
  event.preventDefault();
  stop("Stopped.");
});

// -> what the method of act_numpy/course/book/live/worker.py returns. `listen` hears what it says meanwhile.
export function ask(method, details, { doing, listen = () => {} }) {
  return new Promise((resolve, reject) => {
    requests.push({ method, details, doing, listen, resolve, reject });
    if (requests.length === 1) next();
  });
}

export function isBusy() {
  return requests.length > 0;
}

function next() {
  bar.hidden = !isBusy();
  if (bar.hidden) return;
  if (!worker) start();
  const [{ method, details }] = requests;
  const request = JSON.stringify([method, details, store.all("file/")]);
  worker.postMessage({ wheel: course.wheel, version: course.version, request });
}

function start() {
  loaded = 0;
  show(`Loading Python, ${Math.round(course.bytes / 1e6)} MB…`, 0);
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => hear(JSON.parse(data));
  worker.onerror = (event) => hear({ kind: "failed", error: event.message ?? "it did not load" });
}

// share: of the work that is done, if that is known
function show(doing, share, details = "") {
  if (status.textContent !== doing) status.textContent = doing;
  howFar.textContent = details;
  progress.hidden = share === undefined;
  progress.value = share ?? 0;
}

function timeLeft(seconds) {
  return seconds < 90 ? `${Math.ceil(seconds / 5) * 5} s` : `${Math.round(seconds / 60)} min`;
}

async function hear(message) {
  const request = requests[0];
  switch (message.kind) {
    case "loaded":
      loaded += message.bytes;
      if (loaded < course.bytes) progress.value = loaded / course.bytes;
      else show("Starting Python…");
      break;
    case "ready":
      show(request.doing);
      break;
    case "progress": {
      const { run, iteration, iterations, seconds_left } = message;
      const place = `Run ${run}: iteration ${iteration} of ${iterations}, ${timeLeft(seconds_left)} left at this pace.`;
      show(request.doing, iteration / iterations, place);
      break;
    }
    case "file":
      store.setWork(`file/${message.name}`, message.content);
      break;
    case "answer":
      requests.shift();
      if (message.error) request.reject(new Error(message.error));
      else request.resolve(message.result);
      next();
      break;
    case "failed":
      stop((await isRebuilt()) ? REBUILT : `Python has failed: ${message.error}. Your work is safe, so try again.`);
      break;
    default:
      request.listen(message);
  }
}

// Python cannot be interrupted without special headers. So it is ended, and the next Run starts it anew.
function stop(reason) {
  if (!worker) return;
  worker.onmessage = null;
  worker.onerror = null;
  worker.terminate();
  worker = null;
  requests.splice(0).forEach((request) => request.reject(new Error(reason)));
  next();
}
