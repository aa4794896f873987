// Brings the first page and the chapters that run to life. Any other page stays as in the plain book.

const LIVE_FOLDER = new URL(".", document.currentScript.src);

document.addEventListener("DOMContentLoaded", async () => {
  const isBesideIndex = document.documentElement.dataset.content_root === "./";
  const page = location.pathname.split("/").pop().replace(/\.html$/, "") || "index";
  if (!isBesideIndex || !/^(index$|0\d-|1[01]-)/.test(page)) return;

  document.body.classList.add("opening"); // so that the reference solutions do not show meanwhile
  try {
    const { open } = await import(page === "index" ? "./first-page.js" : "./chapter.js");
    await (await import("./my-act.js")).migrate();
    open(page);
  } catch (error) {
    const words = `The code cannot be run here. ${await whyNot(error)}`;
    document.querySelector("article h1").after(element("p", { className: "notice", role: "alert" }, words));
  }
  document.body.classList.remove("opening");
});

async function whyNot(error) {
  const serve = "On your own machine, run python serve.py in the book's folder.";
  if (location.protocol === "file:") return `The book has to come from a web server. ${serve}`;
  const script = await fetch(new URL("chapter.js", LIVE_FOLDER), { cache: "no-store" }).catch(() => null);
  if (!script?.ok) return "The server cannot be reached, or the book has been rebuilt. Reload the page.";
  const type = script.headers.get("Content-Type");
  if (!/javascript/.test(type)) return `The server sends scripts as ${type}, and they must be text/javascript. ${serve}`;
  return `${error.message} Try reloading. The book needs Chrome or Edge 112, Firefox 119 or Safari 16.4, or later.`;
}
