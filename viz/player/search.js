// The static site's search. It folds a query as stepmine/lessons/search.py folded the lessons' words.

document.querySelector("input")?.addEventListener("input", ({ target }) => {
  /** @type {{folds: string[][], lessons: Record<string, string>}} */
  const { folds, lessons } = JSON.parse(document.getElementById("words")?.textContent ?? "");
  const typed = /** @type {HTMLInputElement} */ (target).value.toLowerCase();
  const words = folds.reduce((text, [pattern, plain]) => text.replace(new RegExp(pattern, "g"), plain), typed).split(/\s+/);
  for (const card of document.querySelectorAll(".card")) card.toggleAttribute("hidden", !words.every((word) => lessons[card.id].includes(word)));
  for (const section of document.querySelectorAll("section")) section.hidden = !section.querySelector(".card:not([hidden])");
  document.getElementById("none")?.toggleAttribute("hidden", Boolean(document.querySelector(".card:not([hidden])")));
});
