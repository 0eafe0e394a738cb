// Typed quotation marks are drawn as a book's. Formulas must be typeset first, since there ' is a prime.
globalThis.matrixOlsCurlQuotes = (prose) => {
  const texts = document.createTreeWalker(prose, NodeFilter.SHOW_TEXT);
  for (let before = " "; texts.nextNode(); before = texts.currentNode.data.at(-1) ?? before) {
    const text = texts.currentNode;
    if (!/["']/.test(text.data) || text.parentElement.closest("pre, code, style, mjx-container")) continue;
    text.data = text.data.replace(/["']/g, (mark, at) => {
      const opens = /[\s([—]/.test(text.data[at - 1] ?? before);
      return (mark === '"' ? "”“" : "’‘")[Number(opens)];
    });
  }
};
