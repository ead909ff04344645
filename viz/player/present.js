// Present mode: the picture, sentence and transport fill the screen; the rest is toggled.

import { button, el, svg } from "./dom.js";

const TOGGLES = { curve: "G", formula: "M", code: "C", arithmetic: "A", presets: "T", qr: "Q" };
const TITLES = { curve: "Curve", formula: "Formula", code: "Code", arithmetic: "Arithmetic", presets: "Presets", qr: "QR code" };
/** @typedef {keyof typeof TOGGLES} Toggle */

export class Present {
  on = false;
  /** @type {(on: boolean) => void} */ onSet = () => {};
  /** @type {Set<string>} */ shown = new Set(["qr"]);
  presets = el("section", { class: "sm-presets", "aria-label": "Presets" });
  qr = el("section", { class: "sm-qr" });
  /** The page's own alert lies behind the full screen. */
  problems = el("div", { class: "sm-problems", role: "alert" });

  /** @param {HTMLElement} stage @param {() => void} onChange */
  constructor(stage, onChange) {
    this.stage = stage;
    /** What takes the full screen: in a lecture, the whole page. */
    this.fills = stage;
    this.onChange = onChange;
    const names = /** @type {Toggle[]} */ (Object.keys(TOGGLES));
    const chip = (/** @type {string} */ title, /** @type {string} */ key, /** @type {() => void} */ action) =>
      button(el("span", {}, title, el("kbd", {}, key)), action);
    this.chips = Object.fromEntries(names.map((name) => [name, chip(TITLES[name], TOGGLES[name], () => this.toggle(name))]));
    this.root = el("div", { class: "sm-chips" }, ...Object.values(this.chips), chip("Leave", "Esc", () => this.set(false)));
    /** @type {Record<string, () => void>} */
    this.keys = {
      f: () => this.set(!this.on),
      ...Object.fromEntries(names.map((name) => [TOGGLES[name].toLowerCase(), () => this.toggle(name)])),
    };
    // The document also hears of a player that was taken out of the page.
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.set(false));
  }

  /** How much larger marks and labels are drawn, to be read from the back. */
  get scale() {
    return this.on ? Math.max(1.3, Math.min(innerWidth / 1000, innerHeight / 570)) : 1;
  }

  /** @param {boolean} on */
  set(on) {
    if (on === this.on) return;
    this.on = on;
    // A slide's iframe may not allow full screen; the player then fills the frame instead.
    // A page may already have given the screen to something that holds the player.
    if (on && document.fullscreenEnabled && !document.fullscreenElement) this.fills.requestFullscreen().catch(() => {});
    if (!on && document.fullscreenElement) document.exitFullscreen().catch(() => {});
    this.onSet(on);
    this.update();
  }

  /** @param {Toggle} name */
  toggle(name) {
    if (!this.on || this.chips[name].hidden) return;
    if (!this.shown.delete(name)) this.shown.add(name);
    this.update();
  }

  update() {
    this.stage.classList.toggle("sm-presenting", this.on);
    const shown = [...this.shown].filter((name) => this.on && !this.chips[name].hidden);
    this.stage.dataset.show = shown.join(" ");
    for (const name in this.chips) this.chips[name].ariaPressed = String(shown.includes(name));
    if (this.stage.isConnected) this.onChange();
  }

  /** @param {Aside} aside @param {Run[]} runs @param {Send} ask */
  load(aside, runs, ask) {
    const problems = aside.problems.join(" ");
    if (problems !== this.problems.textContent) this.problems.textContent = problems;
    const focused = [...this.presets.children].findIndex((preset) => preset === document.activeElement);
    this.presets.replaceChildren(...aside.presets.map(([id, title]) =>
      button(title, () => ask({ type: "preset", id }), { "aria-pressed": id === (aside.chosen ?? runs[0]).preset })));
    this.presets.querySelectorAll("button")[focused]?.focus();
    const d = (aside.qr ?? []).flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
    const side = (aside.qr?.length ?? 0) + 8;
    this.qr.replaceChildren(svg("svg", { viewBox: `-4 -4 ${side} ${side}`, role: "img", "aria-label": "QR code of this lesson's link", "shape-rendering": "crispEdges" }, svg("path", { d })));
    for (const name of ["curve", "formula", "code", "arithmetic"]) this.chips[name].hidden = runs.length > 1;
    this.chips.presets.hidden = !aside.presets.length;
    this.chips.qr.hidden = !aside.qr;
  }
}
