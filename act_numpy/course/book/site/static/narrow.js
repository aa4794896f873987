// For a narrow screen: a sign on a box that scrolls, pictures that open, and a menu that closes.

const BOXES = "article :is(pre, .table-wrapper, .math-wrapper, .sheet)";

function markIfCut(box) {
  const hidden = box.scrollWidth - box.clientWidth - box.scrollLeft;
  box.classList.toggle("cut", hidden > 2);
}

function markAllThatAreCut() {
  document.querySelectorAll(BOXES).forEach(markIfCut);
}

function markPictureIfCut(dialog) {
  markIfCut(dialog);
  const hidden = dialog.scrollHeight - dialog.clientHeight - dialog.scrollTop;
  dialog.classList.toggle("cut-below", hidden > 2);
}

function openPicture({ src, alt }) {
  const close = element("button", { type: "button" }, "Close");
  const dialog = element("dialog", { className: "picture" }, close, element("img", { src, alt }));
  dialog.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  dialog.onscroll = () => markPictureIfCut(dialog);
  new ResizeObserver(() => markPictureIfCut(dialog)).observe(dialog);
  document.body.append(dialog);
  dialog.showModal();
}

document.addEventListener("DOMContentLoaded", () => {
  for (const picture of document.querySelectorAll("article img")) {
    picture.tabIndex = 0;
    picture.onclick = () => openPicture(picture);
    picture.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // or the same key would press Close
      openPicture(picture);
    };
  }
  // The menu's first link, Setup, may lead to the same page, and the menu would stay in front of it.
  document.querySelector(".sidebar-tree a").onclick = () => {
    document.getElementById("__navigation").checked = false;
  };
  const article = document.querySelector("article");
  article.addEventListener("scroll", markAllThatAreCut, { capture: true });
  // The article changes size when the phone is turned, a formula is typeset or an answer is opened.
  new ResizeObserver(markAllThatAreCut).observe(article);
});
