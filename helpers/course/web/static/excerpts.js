// Sphinx's search finds lessons. This shows where in each the words are, and puts the likeliest lesson first.
// biome-ignore-all lint/correctness/noUndeclaredVariables: Sphinx declares them in scripts of its own.
{
  const MOST_SECTIONS = 3; // of one lesson
  const wordsOf = splitQuery;
  // Sphinx would take the s of "Cook's" for a word, and let it stand in for any other.
  globalThis.splitQuery = (text) => wordsOf(text.replace(/['’]s\b/g, ""));

  const stemmer = new Stemmer();
  const stemsOf = (words) => words.map((word) => stemmer.stemWord(word));
  const typed = splitQuery((new URLSearchParams(location.search).get("q") ?? "").toLowerCase());
  const wanted = stemsOf(typed.filter((word) => !stopwords.has(word) || word.length === 1));
  const phrase = ` ${stemsOf(typed).join(" ")}`;
  const matches = (stem, sought) => stem === sought || (sought.length > 3 && stem.startsWith(sought));

  /** A text counts for far more with each of the words that it has, and most if they are side by side. */
  function weight(text) {
    const lower = text.toLowerCase();
    if (!wanted.some((sought) => lower.includes(sought.slice(0, 2)))) return 0; // Stemming is the slow part.
    const stems = stemsOf(splitQuery(lower));
    const found = wanted.filter((sought) => stems.some((stem) => matches(stem, sought))).length;
    return found && 20 ** (found - wanted.length) * (` ${stems.join(" ")}`.includes(phrase) ? 5 : 1);
  }

  /** Code counts for less than prose. A short term in bold is being defined, and counts for more. */
  function score(passage) {
    const terms = [...passage.querySelectorAll("strong")].filter((bold) => bold.textContent.length < 40);
    const defined = Math.max(0, ...terms.map((bold) => weight(bold.textContent)));
    return 3 * defined + weight(passage.textContent) / (passage.matches("pre") ? 5 : 1);
  }

  /** The sections of a page that have the words, best first, each with its best passage. */
  function sectionsOf(page) {
    const sections = [];
    for (const part of page.children) {
      if (part.matches("h3")) sections.push({ heading: part, total: 5 * score(part), best: -1 });
      else {
        const [section, points] = [sections.at(-1), score(part)];
        section.total += points;
        if (points > section.best) Object.assign(section, { best: points, passage: part });
      }
    }
    sections.sort((a, b) => b.total - a.total);
    return sections.filter(({ total }) => total > sections[0].total / 12).slice(0, MOST_SECTIONS);
  }

  const pages = document.getElementById("passages").content.children;
  const found = new Map([...pages].map((page) => [encodeURIComponent(page.dataset.page), sectionsOf(page)]));

  // Sphinx makes the address of a result from a notebook's name as it is, and that may hold a # or a ?.
  Search._index.docnames = Search._index.docnames.map(encodeURIComponent);
  DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;
  Scorer.score = (result) => {
    const [name] = result;
    // A heading that matches would be a second result for its lesson. Made alike, the two are merged.
    result.splice(1, 2, Search._index.titles[Search._index.docnames.indexOf(name)], "");
    return found.get(name).reduce((sum, { total }, rank) => sum + total / (rank + 1), 0);
  };

  function excerpt(address, { heading, passage }) {
    const textContent = heading.previousElementSibling ? heading.textContent : "The opening";
    const link = Object.assign(document.createElement("a"), { href: `${address}#${heading.dataset.id}`, textContent });
    const box = Object.assign(document.createElement("div"), { className: "excerpt" });
    box.append(link, passage?.cloneNode(true) ?? "");
    const code = box.querySelector("pre");
    if (code) code.textContent = code.textContent.split("\n").filter(weight).slice(0, 3).join("\n");
    return box;
  }

  async function fill(item) {
    const lesson = item.querySelector("a");
    const address = lesson.getAttribute("href");
    item.append(...found.get(address.replace(/\.html$/, "")).map((section) => excerpt(address, section)));
    const best = item.querySelector(".excerpt > a");
    if (best) lesson.href = best.href;
    else item.append(" (in a proof, a figure or a folded part)");
    await globalThis.matrixOlsTypeset(item);
    globalThis.matrixOlsCurlQuotes(item);
    const shown = [...item.querySelectorAll("a, p, pre")].map((part) => part.textContent).join(" ");
    for (const word of new Set(splitQuery(shown.toLowerCase()))) {
      const isSought = word.length > 1 && wanted.some((sought) => matches(stemmer.stemWord(word), sought));
      if (isSought) _highlightText(item, word, "highlighted");
    }
  }

  new MutationObserver((changes) => {
    for (const added of changes.flatMap((change) => [...change.addedNodes])) if (added.nodeName === "LI") fill(added);
  }).observe(document.getElementById("search-results"), { childList: true, subtree: true });
}
