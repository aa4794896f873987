// The page's side of Python: it starts the worker, hands it one request at a time, and can stop it.

import { course } from "./course.js";
import * as store from "./store.js";
import { button, dock } from "./widgets.js";

const requests = []; // the first is the one at work
let worker = null;
let loaded = 0;

const status = element("span", { role: "status" });
const progress = element("progress", { max: course.bytes, ariaLabel: "Python's download" });
const stopButton = button("Stop", () => stop("Stopped."));
const bar = element("div", { className: "python-bar", hidden: true }, status, progress, stopButton);
dock.append(bar);

// -> what the method of act_numpy/course/book/live/worker.py returns. `listen` hears what it says meanwhile.
export function ask(method, details, { doing, listen = () => {} }) {
  return new Promise((resolve, reject) => {
    requests.push({ method, details, doing, listen, resolve, reject });
    if (requests.length === 1) next();
  });
}

function next() {
  bar.hidden = requests.length === 0;
  if (bar.hidden) return;
  if (!worker) start();
  const [{ method, details }] = requests;
  worker.postMessage({ wheel: course.wheel, request: JSON.stringify([method, details, store.all("file/")]) });
}

function start() {
  loaded = 0;
  status.textContent = `Loading Python, ${Math.round(course.bytes / 1e6)} MB…`;
  progress.value = 0;
  progress.hidden = false;
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => hear(JSON.parse(data));
  worker.onerror = (event) => hear({ kind: "failed", error: event.message ?? "it did not load" });
}

function hear(message) {
  const request = requests[0];
  switch (message.kind) {
    case "loaded":
      loaded += message.bytes;
      progress.value = loaded;
      if (loaded >= course.bytes) status.textContent = "Starting Python…";
      break;
    case "ready":
      progress.hidden = true;
      status.textContent = request.doing;
      break;
    case "file":
      store.set(`file/${message.name}`, message.content);
      break;
    case "answer":
      requests.shift();
      if (message.error) request.reject(new Error(message.error));
      else request.resolve(message.result);
      next();
      break;
    case "failed":
      stop(`Python has failed: ${message.error}. Your work is safe, so try again.`);
      break;
    default:
      request?.listen(message);
  }
}

// Python cannot be interrupted without special headers. So it is ended, and the next Run starts it anew.
function stop(reason) {
  worker.onmessage = null;
  worker.onerror = null;
  worker.terminate();
  worker = null;
  requests.splice(0).forEach((request) => request.reject(new Error(reason)));
  next();
}

export function isBusy() {
  return requests.length > 0;
}
