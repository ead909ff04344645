// Predict, Compare, Copy link, Export and Present.

import { button, el, save } from "./dom.js";
import { asCanvas, asPng, asSvg } from "./picture.js";

const MAX_GIF_FRAMES = 150;
const MAX_GIF_PIXELS = 1.2e6; // a frame; the server holds them all at once
const PIECE = 6e6; // characters. Streamlit drops a message of over 25 MB, and says nothing
const PATIENCE = 120_000;

export class Toolbar {
  popup = el("div", { class: "sm-popup", hidden: true, role: "group" });
  status = el("p", { role: "status" });
  /** @type {HTMLElement | null} the button whose popup is open */ opener = null;
  waiting = 0;
  /** Lets a GIF go on to its next piece, or says that it must stop. @type {(goOn: boolean) => void} */
  resume = () => {};

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.predict = button("Predict", () => player.togglePredict(), { title: "Stop before steps and foresee them" });
    this.compare = button("Compare", () => player.send?.({ type: "compare" }), { title: "Put another run beside this one" });
    this.link = button("Copy link", () => (this.opener === this.link ? this.close() : this.copy()), { "aria-expanded": false });
    this.export = button("Export", () => (this.opener === this.export ? this.close() : this.exports()), { "aria-expanded": false });
    this.lecture = button("Add to lecture", () => player.send?.({ type: "lecture", step: player.number }), { title: "Append this screen to your lecture" });
    const present = button("Present", () => player.present.set(true), { title: "Full screen (F)" });
    this.root = el("div", { class: "sm-toolbar" }, this.predict, this.compare, this.link, this.lecture, this.export, present, this.popup);
    // Left open, a popup would cover the control that has the focus.
    for (const type of ["pointerdown", "focusin"]) addEventListener(type, (event) => event.composedPath().includes(this.root) || this.close());
  }

  /** @param {Aside} aside */
  load(aside) {
    const { panes, send, predict } = this.player;
    this.predict.hidden = panes.length > 1 || !(send || aside.questions);
    this.predict.ariaPressed = String(Boolean(predict.questions));
    this.compare.hidden = panes.length > 1 || !send;
    this.link.hidden = this.lecture.hidden = !send;
  }

  close() {
    if (this.popup.querySelector(":focus-visible")) this.opener?.focus();
    if (this.opener) this.opener.ariaExpanded = "false";
    this.opener = null;
    this.popup.hidden = true;
    clearTimeout(this.waiting);
    this.resume(false);
  }

  /** @param {HTMLElement} opener @param {HTMLElement[]} content */
  open(opener, ...content) {
    this.close();
    this.opener = opener;
    opener.ariaExpanded = "true";
    opener.after(this.popup); // so that Tab goes from the button into it
    Object.assign(this.popup, { hidden: false, ariaLabel: opener.textContent });
    this.status.textContent = "";
    this.popup.replaceChildren(...content, this.status);
  }

  async copy() {
    const field = el("input", { type: "text", readOnly: true, value: this.player.address(), "aria-label": "Link" });
    this.open(this.link, field);
    field.focus();
    field.select();
    // Browsers offer no clipboard to a page served over plain HTTP, as on a class network.
    const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
    this.status.textContent = (copied ? "Copied, with every setting and this step." : "Press Ctrl+C or ⌘C to copy it.") +
      (this.player.aside.portable ? "" : " A link cannot carry your data: to share that too, use Export, then Experiment.");
  }

  exports() {
    const { player } = this;
    const name = () => `${player.root.dataset.lesson}-step-${player.number}`;
    const png = async () => save(`${name()}.png`, await asPng(player.panes));
    const drawing = async () => save(`${name()}.svg`, await asSvg(player.panes));
    /** @param {string} title @param {() => Promise<void>} make */
    const item = (title, make) => button(title, () => make().catch((error) => this.fail(error.message)));
    const range = [1, player.steps[player.known - 1]].map((value) => el("input", { type: "number", min: 1, value }));
    const gif = el("div", { class: "sm-range" }, item("GIF", () => this.gif(range[0].valueAsNumber, range[1].valueAsNumber)),
      el("label", {}, "of steps", range[0]), el("label", {}, "to", range[1]));
    for (const field of range) field.addEventListener("keydown", (event) => event.key === "Enter" && gif.querySelector("button")?.click());
    const files = player.aside.exports.map(([kind, title]) => button(title, () => this.request({ kind, step: player.number })));
    this.open(this.export, item("This step as PNG", png), item("This step as SVG", drawing), ...(player.send ? [gif] : []), ...files);
  }

  /** Ask the server for a file. Its arrival closes the popup. @param {Record<string, unknown>} what */
  request(what) {
    if (!what.more) this.status.textContent = "Preparing the file…";
    clearTimeout(this.waiting);
    this.waiting = setTimeout(() => this.fail("The server has not answered."), PATIENCE);
    this.player.send?.({ type: "export", ...what });
  }

  /** The server has answered. @param {Aside} aside */
  hear({ failure, received, added }) {
    if (added) {
      this.open(this.lecture);
      this.status.textContent = added;
      this.waiting = setTimeout(() => this.close(), 4000);
    }
    if (failure) this.fail(failure);
    else if (received) this.resume(true);
  }

  /** @param {string} reason */
  fail(reason) {
    if (this.opener !== this.export) this.exports();
    clearTimeout(this.waiting);
    this.resume(false);
    this.status.replaceChildren(el("b", {}, "The export failed."), " ", reason);
  }

  /** @param {number} first @param {number} last */
  async gif(first, last) {
    const { player } = this;
    const stops = [...player.steps.keys()].filter((at) => at < player.known && player.steps[at] >= first && player.steps[at] <= last);
    if (!stops.length || stops.length > MAX_GIF_FRAMES) {
      this.status.textContent = `A GIF takes 1 to ${MAX_GIF_FRAMES} recorded steps, and that range has ${stops.length}.`;
      return;
    }
    const [back, show, frames] = [player.at, player.show, /** @type {string[]} */ ([])];
    const interval = Math.max(50, player.transport.interval);
    try {
      for (const [done, at] of stops.entries()) {
        if (player.show !== show) return this.fail("The run changed while it was being drawn.");
        this.status.replaceChildren(`Drawing ${done + 1} of ${stops.length} `, el("progress", { value: done / stops.length }));
        player.go(at);
        player.paint(Infinity);
        frames.push((await asCanvas(player.panes, 1, MAX_GIF_PIXELS)).toDataURL());
        if (this.opener !== this.export) return; // closing the menu cancels
        const more = done + 1 < stops.length;
        if (more && frames.reduce((sum, frame) => sum + frame.length, 0) < PIECE) continue;
        this.request({ kind: "gif", after: done + 1 - frames.length, frames: frames.splice(0), more, interval });
        if (more && !(await new Promise((resolve) => (this.resume = resolve)))) return;
      }
    } finally {
      if (player.show === show) player.go(back);
    }
  }
}
