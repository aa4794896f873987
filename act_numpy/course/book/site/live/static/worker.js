// Python, on a thread of its own. It passes the page's requests to act_numpy/course/book/live/worker.py.

import createPyodideModule from "./python/pyodide.asm.js";
import { loadPyodide } from "./python/pyodide.js";

const START = `
import os, sys
sys.path.append("/package")
sys.dont_write_bytecode = True
os.mkdir("/your-browser")
os.chdir("/your-browser")

from act_numpy.course.book.live import stand_ins
from act_numpy.course.book.live.page import Page
from act_numpy.course.book.live.worker import Worker
stand_ins.install()
lambda send: Worker(Page(send)).answer
`;

const tell = (kind, details) => postMessage(JSON.stringify({ kind, ...details }));
const fail = (error) => tell("failed", { error: error.message.trim().split("\n").pop() });

// Pyodide says neither how far its downloads are nor that one has failed, so they all come by here.
const plainFetch = fetch;
globalThis.fetch = async (url) => {
  try {
    const response = await plainFetch(url, { cache: "no-cache" });
    if (!response.ok) throw new Error(`the server has no ${url}`);
    const counter = new TransformStream({
      transform(chunk, stream) {
        tell("loaded", { bytes: chunk.length });
        stream.enqueue(chunk);
      },
    });
    const content = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
    return new Response(content, { headers: { "Content-Type": "application/wasm" } }); // whatever the server said
  } catch (error) {
    fail(error);
    throw error;
  }
};

async function start(wheel) {
  const address = (place) => new URL(place, import.meta.url).href;
  const archive = fetch(address("python/act_numpy.zip"));
  const pyodide = await loadPyodide({ indexURL: address("python/"), createPyodideModule, packages: [address(wheel)] });
  pyodide.unpackArchive(await (await archive).arrayBuffer(), "zip", { extractDir: "/package" });
  return pyodide.runPython(START)((message) => postMessage(message));
}

let answer = null;

onmessage = async ({ data }) => {
  try {
    answer ??= await start(data.wheel);
    tell("ready");
    answer(data.request);
  } catch (error) {
    fail(error);
  }
};
