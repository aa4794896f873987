// Sphinx's search: which index entry a query means, the order of the results, and their excerpts.

// What the ways to type a name have in common: "the logits" and "logit", "set up" and "Setup",
// "Wh" and "W_h".
function gist(name) {
  const words = splitQuery(name.replaceAll("_", " "));
  const smallWords = new Set(stopwords);
  const start = words.findIndex((word) => !smallWords.has(word)); // or -1, which keeps the last
  const stemmer = new Stemmer();
  return words.slice(start).map((word) => stemmer.stemWord(word)).join("");
}

// Sphinx finds an entry only by its exact letters, so the query becomes an entry too.
function addEntryFor(query) {
  const entries = Search._index.indexentries;
  const typed = query.toLowerCase().trim();
  const name = typed.replace(/^act\./, "").replace(/\(.*/, ""); // act.train(settings) is train
  const names = Object.keys(entries);
  const meant = names.includes(name) ? [name] : names.filter((other) => gist(other) === gist(name));
  entries[typed] ??= meant.flatMap((other) => entries[other]);
}

function sectionTitle(page, anchor) {
  const { alltitles, docnames } = Search._index;
  const isHere = ([number, id]) => docnames[number] === page && `#${id}` === anchor;
  return Object.keys(alltitles).find((title) => alltitles[title].some(isHere));
}

function scoreResult(result) {
  const [page, title, anchor, , score] = result;
  const { docnames, titles } = Search._index;
  const number = docnames.indexOf(page);
  const section = sectionTitle(page, anchor);
  if (section) result[1] = `${titles[number]} > ${section}`; // an entry has only its page's title
  if (page === "glossary" && anchor) return score + 1; // before a function of the same name
  if (title.endsWith("> Recap")) return 0; // or "cap" would list every chapter
  return score - number / 1000; // among equals, the earlier chapter
}

// An excerpt is plain text. A formula that cannot be written so is left out.
function withoutTex(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const formula of page.querySelectorAll(".math")) {
    const tex = formula.innerHTML.trim().slice(2, -2); // without \( and \)
    formula.innerHTML = tex.replace(/\\([a-z]+)/gi, "&$1;"); // HTML knows \tau as &tau;
    if (/[\\{&]/.test(formula.textContent)) formula.textContent = "…";
  }
  return page.body.innerHTML;
}

document.addEventListener("DOMContentLoaded", () => {
  if (!window.Scorer) return; // only the search page has it
  const { _parseQuery, htmlToText } = Search;
  Search._parseQuery = (query) => {
    addEntryFor(query);
    return _parseQuery(query);
  };
  Search.htmlToText = (html, anchor) => htmlToText(withoutTex(html), anchor);
  Scorer.score = scoreResult;
  // An excerpt is read from its page, which a book that is opened from a folder may not do.
  DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== "file:";
});
