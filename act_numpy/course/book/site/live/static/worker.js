// Python, on a thread of its own. It passes the page's requests to act_numpy/course/book/live/worker.py.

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
const address = (place) => new URL(`../${place}`, import.meta.url).href;
const plainFetch = fetch;

// Pyodide says neither how far its downloads are nor that one has failed, so they all come by here.
async function counted(url, version) {
  try {
    const response = await plainFetch(`${url}?v=${version}`); // so that no cache gives an older book's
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
}

async function start({ wheel, version }) {
  const served = await plainFetch(address("version.txt"), { cache: "no-store" });
  if ((await served.text()) !== version) throw new Error("the server has another version of the book");
  globalThis.fetch = (url) => counted(url, version);
  const archive = fetch(address("python/act_numpy.zip"));
  const { default: createPyodideModule } = await import(address(`python/pyodide.asm.js?v=${version}`));
  const { loadPyodide } = await import(address(`python/pyodide.js?v=${version}`));
  const pyodide = await loadPyodide({ indexURL: address("python/"), createPyodideModule, packages: [address(wheel)] });
  pyodide.unpackArchive(await (await archive).arrayBuffer(), "zip", { extractDir: "/package" });
  return pyodide.runPython(START)((message) => postMessage(message));
}

let answer = null;

onmessage = async ({ data }) => {
  try {
    answer ??= await start(data);
    tell("ready");
    answer(data.request);
  } catch (error) {
    fail(error);
  }
};
