// A box to paste data into. The text goes to the server as a file, since a widget's value would be
// sent again with every click, and a large one would close the connection.

import { button, el } from "./dom.js";
import { Outbox } from "./outbox.js";
import { shelve } from "./tab.js";

/** @typedef {{label: string, most: number, heard: string | null}} PasteMessage */

/** A browser takes seconds to lay out much more than this, so a longer paste is used at once. */
const LONGEST_SHOWN = 200000;

// A table pasted into one of Streamlit's fields by mistake would close the connection for good.
addEventListener("paste", (event) => {
  const { target, clipboardData, defaultPrevented } = event;
  if (defaultPrevented || !(target instanceof HTMLInputElement)) return;
  if ((clipboardData?.getData("text/plain").length ?? 0) <= LONGEST_SHOWN) return;
  event.preventDefault();
  target.setCustomValidity("That is too long for this field. Paste data under File.");
  target.reportValidity();
  target.addEventListener("input", () => target.setCustomValidity(""), { once: true });
});

export class Paste {
  box = el("textarea", { rows: 5, spellcheck: false, wrap: "off" });
  status = el("span", { role: "status" });

  /** @param {PasteMessage} message */
  constructor({ label, most }) {
    this.most = most;
    const use = button("Use it", () => this.use(this.box.value), { title: "Ctrl+Enter" });
    this.root = el("div", { class: "stepmine-entry" }, el("label", {}, label, this.box), el("div", {}, use), this.status);
    this.outbox = Outbox.of(this.root);
    this.box.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.use(this.box.value);
    };
    this.box.onpaste = (event) => {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      if (text.length <= LONGEST_SHOWN) return;
      event.preventDefault();
      this.box.value = "";
      this.use(text);
    };
  }

  /** @param {string} text */
  async use(text) {
    if (!text) return;
    // The byte-order mark leaves no doubt about the encoding.
    const file = new Blob(["\ufeff", text]);
    if (file.size > this.most) {
      this.status.textContent = `The paste is larger than the limit of ${this.most / 2 ** 20} MB.`;
      return;
    }
    this.status.textContent = "Sending…";
    try {
      this.outbox.post({ fingerprint: await shelve("pasted.txt", file) });
    } catch {
      this.status.textContent = "The paste did not reach the server. Try again.";
    }
  }

  /** @param {PasteMessage} message @param {Send} send */
  receive(message, send) {
    const { pending } = this.outbox;
    if (this.outbox.receive(message, send) && pending) this.status.textContent = "";
  }
}
