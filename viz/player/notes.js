// The lines under the picture. The two that matter most are in view; a button lists them all.

import { button, el } from "./dom.js";

export class Notes {
  list = el("ul", { class: "sm-notes", "aria-label": "Notes" });
  more = button("", () => this.open(this.more.ariaExpanded !== "true"), { class: "sm-more" });
  root = el("div", { class: "sm-footnotes" }, this.list, this.more);

  /** @param {Run["notes"]} notes @param {Send | null} send */
  load(notes, send) {
    const distinct = [...new Map(notes.map((note) => [note.text, note])).values()];
    this.list.replaceChildren(...distinct.map(({ text, warning, offer, changes }) =>
      el("li", { class: warning ? "sm-warning" : "" }, text,
        ...(offer && send ? [button(offer, () => send({ type: "change", changes }))] : []))));
    this.open(false);
  }

  /** @param {boolean} on */
  open(on) {
    this.root.style.height = on ? `${this.root.getBoundingClientRect().height}px` : ""; // the picture keeps its size
    this.more.ariaExpanded = String(on);
    this.more.textContent = on ? "Close" : `All ${this.list.children.length} notes`;
    this.more.hidden = this.list.children.length <= 2;
  }
}
