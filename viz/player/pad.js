// A pad for drawing data: click or spray points by class, erase, undo.

import { button, colourOf, el, shapeOf, swatch } from "./dom.js";
import { Outbox } from "./outbox.js";

/** @typedef {[x: number, y: number, group: number]} Point */
/** @typedef {{theme: Theme, points: Point[], classes: number, most: number, heard: string | null}} PadMessage */

const TOOLS = { dot: "Dot", spray: "Spray", erase: "Erase" };
const SIDE = 600;
const REACH = 0.6;

export class Pad {
  /** @type {Point[]} */ points = [];
  /** @type {Point[][]} */ history = [];
  tool = "spray";
  group = 0;
  cursor = [5, 5];
  spraying = 0;
  canvas = el("canvas", { width: SIDE, height: SIDE, tabIndex: 0, role: "application", "aria-label": "Drawing pad: arrow keys move, Enter uses the tool" });
  count = el("span", { role: "status" });

  /** @param {PadMessage} message */
  constructor({ theme, classes, most }) {
    this.theme = theme;
    this.most = most;
    this.classes = Array.from({ length: classes }, (_, group) => button(swatch(theme, group), () => {
      Object.assign(this, { group, tool: this.tool === "erase" ? "spray" : this.tool }).draw();
    }, { "aria-label": `Class ${group + 1}`, title: `Class ${group + 1}` }));
    this.tools = Object.entries(TOOLS).map(([tool, title]) => button(title, () => Object.assign(this, { tool }).draw(), { value: tool }));
    const undo = button("Undo", () => this.commit(this.history.pop() ?? this.points));
    const clear = button("Clear", () => (this.history.push(this.points), this.commit([])));
    this.root = el("div", { class: "stepmine-pad" }, el("div", {}, ...this.classes), el("div", {}, ...this.tools, undo, clear), this.canvas, this.count);
    this.outbox = Outbox.of(this.root);

    const { canvas } = this;
    const aim = (/** @type {PointerEvent} */ event) => {
      this.cursor = [(10 * event.offsetX) / canvas.clientWidth, 10 - (10 * event.offsetY) / canvas.clientHeight];
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      aim(event);
      this.history.push(this.points);
      this.apply();
      clearInterval(this.spraying);
      this.spraying = setInterval(() => this.tool !== "dot" && this.apply(), 50);
    };
    canvas.onpointermove = (event) => {
      const [x, y] = this.cursor;
      aim(event);
      if (this.spraying && this.tool !== "dot" && Math.hypot(x - this.cursor[0], y - this.cursor[1]) > 0.2) this.apply();
    };
    canvas.onpointerup = canvas.onpointercancel = () => {
      if (!this.spraying) return;
      clearInterval(this.spraying);
      this.spraying = 0;
      this.commit(this.points);
    };
    canvas.onkeydown = (event) => {
      const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      if (!move && event.key !== "Enter") return;
      event.preventDefault();
      if (move) this.cursor = this.cursor.map((value, a) => Math.min(10, Math.max(0, value + move[a] / 4)));
      else this.history.push(this.points), this.apply(), this.commit(this.points);
      this.draw();
    };
    canvas.onfocus = canvas.onblur = () => this.draw();
  }

  /** @param {PadMessage} message @param {Send} send */
  receive(message, send) {
    if (this.outbox.receive(message, send) && !this.spraying) this.points = message.points;
    this.draw();
  }

  apply() {
    const [x, y] = this.cursor;
    if (this.tool === "erase") this.points = this.points.filter(([u, v]) => Math.hypot(u - x, v - y) > REACH);
    const scatter = () => (this.tool === "spray" ? (Math.random() + Math.random() - 1) * 1.4 * REACH : 0);
    for (let i = 0; i < { dot: 1, spray: 2, erase: 0 }[/** @type {keyof typeof TOOLS} */ (this.tool)]; i++) {
      const [u, v] = [x, y].map((value) => Math.round(100 * (value + scatter())) / 100);
      if (Math.min(u, v) >= 0 && Math.max(u, v) <= 10 && this.points.length < this.most) this.points = [...this.points, [u, v, this.group]];
    }
    this.draw();
  }

  /** @param {Point[]} points */
  commit(points) {
    this.points = points;
    this.outbox.post({ points });
    this.draw();
  }

  draw() {
    const ctx = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const place = (/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ size) =>
      ctx.setTransform(size, 0, 0, size, (x * SIDE) / 10, SIDE - (y * SIDE) / 10);
    const radius = Math.max(6, (3.5 * SIDE) / (this.canvas.clientWidth || SIDE));
    ctx.reset();
    for (const [x, y, group] of this.points) {
      place(x, y, radius);
      ctx.fillStyle = colourOf(this.theme, group);
      ctx.fill(new Path2D(shapeOf(this.theme, group)));
    }
    if (this.canvas.matches(":focus-visible")) {
      place(this.cursor[0], this.cursor[1], 2.5 * radius);
      Object.assign(ctx, { strokeStyle: this.theme.grey, lineWidth: 0.2 }).stroke(new Path2D(shapeOf(this.theme, 0)));
    }
    this.classes.forEach((node, group) => (node.ariaPressed = String(group === this.group)));
    this.tools.forEach((node) => (node.ariaPressed = String(node.value === this.tool)));
    const full = this.points.length >= this.most ? ", the most that fit" : "";
    this.count.textContent = `${this.points.length} points${full}. Click, or hold to spray.`;
  }
}
