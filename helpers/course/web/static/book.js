// Readies a document for the printer, which does not wait for anything that comes after the page has loaded.
{
  const { MathJax } = globalThis;
  MathJax.chtml = { fontURL: "fonts" };
  MathJax.options = { enableMenu: false, menuOptions: { settings: { assistiveMml: false } } };

  /** Formulas are printed as letters, which can be selected and searched. Their fonts are in this page. */
  const embedFonts = () => {
    const fonts = JSON.parse(document.getElementById("maths-fonts").text);
    const style = document.getElementById("MJX-CHTML-styles");
    style.textContent = style.textContent.replace(
      /fonts\/([\w-]+\.woff)/g,
      (_, name) => `data:font/woff;base64,${fonts[name]}`,
    );
  };

  /** Paper does not scroll, so what is too wide is made smaller. All is measured before anything changes. */
  const shrinkToFit = () => {
    const boxes = document.querySelectorAll(".output, .proof, article > table, mjx-container[display]");
    const room = document.querySelector("article").clientWidth;
    const shares = [...boxes].map((box) => Math.min(box.clientWidth, room) / box.scrollWidth);
    boxes.forEach((box, i) => {
      if (shares[i] < 0.999) box.style.zoom = 0.98 * shares[i];
    });
  };

  addEventListener("load", () => {
    for (const part of document.querySelectorAll(".mols-step, article:not(.solutions) .for-the-back")) part.remove();
    for (const folded of document.querySelectorAll("details")) folded.open = true;
    globalThis.MathJax.typeset();
    embedFonts();
    for (const prose of document.querySelectorAll("article > :not(.cell), .contents"))
      globalThis.matrixOlsCurlQuotes(prose);
    shrinkToFit();
  });
}
