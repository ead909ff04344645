// Terms that show their definition on hover, focus or a tap.

import { el } from "./dom.js";

export class Glossary {
  root = el("div", { class: "sm-definition", role: "tooltip", hidden: true });
  /** @type {Run["terms"]} */ terms = [];
  pattern = /$^/g;

  /** @param {Run["terms"]} terms */
  load(terms) {
    this.terms = terms;
    const any = terms.map(([spellings]) => `(${spellings})`).join("|");
    this.pattern = new RegExp(`(?<![\\p{L}\\d_-])(?:${any})(?![\\p{L}\\d_-])`, "giu");
  }

  /** Marks each term where it first occurs in this element. @template {Element} T @param {T} node */
  mark(node) {
    const [walker, texts, seen] = [document.createTreeWalker(node, NodeFilter.SHOW_TEXT), /** @type {Text[]} */ ([]), new Set()];
    while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
    for (const text of texts) {
      const [parts, whole] = [/** @type {(Node | string)[]} */ ([]), text.data];
      let done = 0;
      for (const found of whole.matchAll(this.pattern)) {
        const term = found.slice(1).findIndex(Boolean);
        if (term < 0 || seen.has(term)) continue;
        seen.add(term);
        parts.push(whole.slice(done, found.index), this.defined(found[0], this.terms[term][1]));
        done = found.index + found[0].length;
      }
      if (done) text.replaceWith(...parts, whole.slice(done));
    }
    this.root.hidden = true;
    return node;
  }

  /** @param {string} word @param {string} meaning */
  defined(word, meaning) {
    const [show, hide] = [() => this.show(term, meaning), () => (this.root.hidden = true)];
    const onkeydown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && hide();
    const events = { onmouseenter: show, onfocus: show, onmouseleave: hide, onblur: hide, onkeydown };
    const term = el("dfn", { class: "sm-term", tabIndex: 0, "aria-description": meaning, ...events }, word);
    return term;
  }

  /** @param {HTMLElement} term @param {string} meaning */
  show(term, meaning) {
    const { root } = this;
    Object.assign(root, { textContent: meaning, hidden: false });
    root.style.left = "0";
    const [at, frame] = [term, /** @type {Element} */ (root.offsetParent)].map((node) => node.getBoundingClientRect());
    const below = at.bottom + root.offsetHeight + 4 < innerHeight;
    root.style.left = `${Math.max(0, Math.min(at.left - frame.left, frame.width - root.offsetWidth - 1))}px`;
    root.style.top = `${(below ? at.bottom + 4 : at.top - root.offsetHeight - 4) - frame.top}px`;
  }
}
