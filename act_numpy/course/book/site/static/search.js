// The order and the names of the results of Sphinx's search.

// Sphinx would call every entry of the glossary "Glossary".
function glossaryTitle(anchor) {
  const { alltitles, docnames } = Search._index;
  const isHere = ([page, id]) => docnames[page] === "glossary" && `#${id}` === anchor;
  return Object.keys(alltitles).find((title) => alltitles[title].some(isHere));
}

function scoreResult(result) {
  const [page, title, anchor, , score] = result;
  if (page === "glossary" && anchor) {
    result[1] = `Glossary > ${glossaryTitle(anchor) ?? ""}`;
    return score + 1; // before a function of the same name
  }
  if (title.endsWith("> Recap")) return 0; // or "cap" would list every chapter
  return score - Search._index.docnames.indexOf(page) / 1000; // among equals, the earlier chapter
}

document.addEventListener("DOMContentLoaded", () => {
  if (!window.Scorer) return; // only the search page has it
  Scorer.score = scoreResult;
  // An excerpt is read from its page, which a book that is opened from a folder may not do.
  DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== "file:";
});
