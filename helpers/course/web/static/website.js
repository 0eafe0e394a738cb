// Brings a page to life: figures as they come near, and then the maths, a little at a time.
{
  const SOON = { rootMargin: "600px" };
  const loader = new Blob([globalThis.matrixOlsPainter["loader.js"]], { type: "text/javascript" });

  function limits(controls) {
    const has = (test) => controls.some(test);
    return [
      has((control) => control.thinned) && "the sliders have fewer stops",
      has((control) => control.grids) && "points move on a grid, one at a time",
      has((control) => control.kind === "text") && "text cannot be changed",
    ].filter(Boolean);
  }

  async function bringToLife(still) {
    const [model, widget] = await Promise.all([
      globalThis.matrixOlsRecording(still.dataset.frames),
      import(URL.createObjectURL(loader)),
    ]);
    const el = Object.assign(document.createElement("div"), { className: "live mathjax_ignore nohighlight" });
    still.before(still.firstElementChild, el); // A workbench's report comes with its still, and stays.
    await widget.default.render({ model, el });
    still.hidden = true;
    for (const box of el.querySelectorAll("[type=text]")) box.disabled = true;
    const unlike = limits(model.controls).join(", and ");
    const remark = { className: "remark", textContent: `Unlike in the notebook, ${unlike}.` };
    if (unlike) el.after(Object.assign(document.createElement("p"), remark));
    // A finger on a ringed point drags it. Anywhere else it scrolls the page.
    const keepFinger = (event) => event.target.matches(".mols-grab") && event.preventDefault();
    el.addEventListener("touchstart", keepFinger, { passive: false });
  }

  const nearby = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearby.unobserve(target);
      bringToLife(target);
    }
  }, SOON);
  for (const still of document.querySelectorAll("[data-frames]")) nearby.observe(still);

  // What scrolls sideways has to be within reach of the keyboard.
  const WIDE =
    "article :is(p, ul, ol, pre, .output, .output [style*=overflow], .proof, mjx-container[display], section > table)";
  function makeReachable(box) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
    fade(box);
  }
  const reachable = new ResizeObserver((entries) => {
    for (const { target } of entries) makeReachable(target);
  });
  const fade = (box) => box.classList.toggle("has-more", box.scrollWidth > box.clientWidth + box.scrollLeft + 4);
  document.querySelector("article").addEventListener("scroll", (event) => fade(event.target), true);

  // The theme leaves these landmarks without names, and its buttons outside any landmark.
  const NAMES = { ".sidebar-drawer": "Lessons", ".toc-drawer": "On this page" };
  for (const [part, name] of Object.entries(NAMES)) document.querySelector(part).setAttribute("aria-label", name);
  document.querySelector("article").removeAttribute("role");
  document.querySelector(".article-container").setAttribute("role", "main");

  // Marking the words of a search would cut formulas in two, so that waits until they are typeset.
  const SEARCHED = "sphinx_highlight_terms";
  const words = document.getElementById("search-results") ? null : localStorage.getItem(SEARCHED);
  if (words) localStorage.removeItem(SEARCHED);

  let typesetting = new Promise((ready) => {
    const { MathJax } = globalThis;
    MathJax.loader = { load: ["input/tex", "output/chtml", "ui/safe", "a11y/assistive-mml"] };
    MathJax.startup.pageReady = ready;
  });
  globalThis.matrixOlsTypeset = (...parts) => {
    typesetting = typesetting.then(() => globalThis.MathJax.typesetPromise(parts));
    return typesetting;
  };

  async function typesetPage() {
    const parts = [...document.querySelectorAll("section > :not(section), .toc-tree, .sidebar-tree")];
    // Begin with what the reader is looking at.
    const distances = new Map(parts.map((part) => [part, Math.abs(part.getBoundingClientRect().top)]));
    const withMaths = parts.filter((part) => /[$\\]/.test(part.textContent));
    withMaths.sort((a, b) => distances.get(a) - distances.get(b));
    const curl = (part) => part.matches(".cell") || globalThis.matrixOlsCurlQuotes(part);
    parts.filter((part) => !withMaths.includes(part)).forEach(curl);
    while (withMaths.length) {
      const next = withMaths.splice(0, 4);
      await globalThis.matrixOlsTypeset(...next);
      next.forEach(curl);
      await new Promise((resume) => setTimeout(resume));
    }
    for (const box of document.querySelectorAll(WIDE)) reachable.observe(box);
    // The observer is silent about formulas that are out of view, which the browser skips.
    document.querySelectorAll("mjx-container[display], .proof [style*=overflow]").forEach(makeReachable);
    // A column that is headed by a formula alone needs a name all the same.
    for (const formula of document.querySelectorAll("th math")) formula.setAttribute("aria-label", formula.textContent);
    document.body.dataset.typeset = true;
    for (const word of words?.split(" ").filter((word) => word.length > 2) ?? []) {
      // biome-ignore lint/correctness/noUndeclaredVariables: Sphinx declares it in a script of its own.
      _highlightText(document.querySelector("article"), word, "highlighted");
    }
  }
  const typeset = typesetPage();

  // Formulas and figures change size as they are drawn. The section that a link led to stays in place meanwhile.
  async function holdSection() {
    const holder = new ResizeObserver(() => document.querySelector("article :target")?.scrollIntoView());
    const release = () => holder.disconnect();
    holder.observe(document.querySelector("article"));
    for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, release, { once: true });
    await typeset;
    setTimeout(release, 1000);
  }
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") holdSection();
  document.addEventListener("click", (event) => event.target.closest("a[href^='#']") && holdSection());
}
