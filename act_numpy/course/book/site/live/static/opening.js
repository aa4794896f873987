// Brings the first page and the main path to life. Any other page stays as in the plain book.

document.addEventListener("DOMContentLoaded", async () => {
  const isBesideIndex = document.documentElement.dataset.content_root === "./";
  const page = location.pathname.split("/").pop().replace(/\.html$/, "") || "index";
  if (!isBesideIndex || !/^(index$|0\d-|10-)/.test(page)) return;

  const say = (...words) => document.querySelector("article h1").after(element("p", { className: "notice" }, ...words));
  if (location.protocol === "file:") {
    const command = element("code", {}, "python -m http.server --bind 127.0.0.1");
    say("To write and run the code here, the book has to come from a web server. Run ", command,
      " in its folder, and open http://localhost:8000.");
    return;
  }
  document.body.classList.add("opening"); // so that our answers do not show meanwhile
  try {
    const { open } = await import(page === "index" ? "./first-page.js" : "./chapter.js");
    await (await import("./my-act.js")).migrate();
    open(page);
  } catch (error) {
    say(`The code cannot be run here just now (${error.message}). Try reloading the page.`);
  }
  document.body.classList.remove("opening");
});
