// The keyboard's pointer in a scene: it reads what hovering shows, clicks, zooms and pans.

import { ARROWS, el } from "./dom.js";

const HELP = "Arrows move the cross · N, P: next, previous point · Enter clicks · + − 0 zoom · Shift and arrows pan";
/** @type {Record<string, number>} */
const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };

export class Cursor {
  cross = el("div", { class: "sm-cross" });
  root = el("div", {
    class: "sm-cursor", tabIndex: 0, role: "application", "aria-label": `Picture. ${HELP}`,
    onfocus: () => this.start(),
    onblur: () => this.pointer.hover(null),
    onkeydown: (/** @type {KeyboardEvent} */ event) => this.press(event),
  }, this.cross, el("p", {}, HELP));
  at = { x: NaN, y: NaN };

  /** @param {import("./scene.js").Scene} scene @param {import("./pointer.js").Pointer} pointer */
  constructor(scene, pointer) {
    this.scene = scene;
    this.pointer = pointer;
    scene.root.append(this.root);
  }

  /** Where it was left, or else in the middle of the main panel. */
  start() {
    const { left, right, top, bottom } = this.scene.box("main");
    this.moveTo(Number.isNaN(this.at.x) ? { x: (left + right) / 2, y: (top + bottom) / 2 } : this.at);
  }

  /** @param {{x: number, y: number}} to */
  moveTo({ x, y }) {
    const { width, height } = this.scene.layout;
    this.at = { x: Math.max(0, Math.min(x, width)), y: Math.max(0, Math.min(y, height)) };
    this.cross.style.transform = `translate(${this.at.x}px, ${this.at.y}px)`;
    this.pointer.hover(this.at);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { scene, pointer, at } = this;
    const [arrow, key, hit] = [ARROWS[event.key], event.key.toLowerCase(), pointer.hit(at)];
    const pixels = event.repeat ? 16 : 6;
    if (arrow && event.shiftKey) scene.pan(hit?.panel ?? "main", arrow[0] / 10, -arrow[1] / 10);
    else if (arrow) this.moveTo({ x: at.x + arrow[0] * pixels, y: at.y + arrow[1] * pixels });
    else if (key === "n" || key === "p") this.moveTo(this.neighbour(key === "n" ? 1 : -1) ?? at);
    else if (key in ZOOMS) scene.zoom(ZOOMS[key], hit);
    else if (key === "0") scene.showAll();
    else if (key === "enter") hit && pointer.onClick(hit);
    else return;
    event.preventDefault();
  }

  /** The next place with something to read: left to right, then downward, and round again.
   * @param {1 | -1} direction */
  neighbour(direction) {
    /** @param {Spot} a @param {Spot} b */
    const before = (a, b) => direction * (a.x - b.x || a.y - b.y) < 0;
    let first, next;
    for (const spot of this.pointer.spots()) {
      if (!first || before(spot, first)) first = spot;
      if (before(this.at, spot) && (!next || before(spot, next))) next = spot;
    }
    return next ?? first;
  }
}
