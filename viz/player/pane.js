// One run's card: its legend, scene and zoom buttons.

import { Cursor } from "./cursor.js";
import { button, el, rich, steady, swatch } from "./dom.js";
import { between } from "./ease.js";
import { Handles } from "./handles.js";
import { Pointer } from "./pointer.js";
import { Scene } from "./scene.js";

const touch = matchMedia("(pointer: coarse)");

/** @param {Frame} frame */
const said = (frame) => [el("span", { class: "sm-label" }, frame.heading), " ", ...rich(frame.sentence)];

export class Pane {
  title = el("h2", { class: "sm-title" });
  legend = el("div", { class: "sm-legend" });
  hint = el("span", { class: "sm-hint" });
  caption = el("p", { class: "sm-caption", tabIndex: 0 });
  index = 0;
  /** @type {Mark[]} what the eased move began from */ from = [];
  /** @type {Mark[]} */ marks = [];
  legendText = "";

  /** @param {PlotlyLibrary} Plotly @param {Run} run @param {Theme} theme
   * @param {{click: (hit: Hit) => void, move: () => void, drop: Handles["onDrop"]}} on */
  constructor(Plotly, run, theme, on) {
    this.run = run;
    const scene = (this.scene = new Scene(Plotly, theme));
    this.pointer = new Pointer(scene, on.click);
    this.cursor = new Cursor(scene, this.pointer);
    this.handles = new Handles(scene, on.move, on.drop);
    scene.onView = () => {
      this.handles.place();
      this.pointer.refresh();
      this.advise();
    };
    scene.onRow = ({ id, option, move }, panel) => {
      if (move && this.handles.enabled) on.drop(move[0], move[1], move[2]);
      else on.click({ id, option, panel, lines: [] });
    };
    scene.surface.canvas.role = "img";
    /** @type {[string, string, number?][]} */
    const zooms = [["+", "Zoom in", 1.5], ["−", "Zoom out", 1 / 1.5], ["⌂", "Show everything"]];
    const buttons = zooms.map(([sign, title, by]) => button(sign, () => (by ? scene.zoom(by) : scene.showAll()), { title, "aria-label": title }));
    this.foot = el("div", { class: "sm-foot" }, this.hint, el("span", { class: "sm-zoom" }, ...buttons));
    this.root = el("div", { class: "sm-pane" }, this.title, this.legend, scene.window, this.foot, this.caption);
  }

  /** @param {Run} run @param {Theme} theme @param {boolean} editable */
  load(run, theme, editable, keepZoom = run.view === this.run.view) {
    this.scene.theme = theme;
    this.run = run;
    this.legendText = "";
    this.handles.held = null;
    this.handles.enabled = editable;
    this.title.textContent = this.title.title = run.title;
    this.scene.load(run.layout, keepZoom);
    this.root.classList.toggle("sm-axisless", !this.scene.plots.length);
    /** @type {string[] | undefined} */
    let names;
    this.pointer.name = (id) => {
      names ??= new TextDecoder().decode(run.names).split("\n");
      return `${run.item.noun} ${id}` + (names[id - 1] ? `: ${names[id - 1]}` : "");
    };
  }

  /** The legend and the caption keep one height through the run. */
  reserve() {
    const { frames } = this.run;
    const length = (/** @type {Key[]} */ legend) => legend.reduce((sum, key) => sum + 5 + key.text.length, 0);
    steady(this.legend, frames.map(({ legend }) => legend), length, (legend) => this.keys(legend));
    steady(this.caption, this.root.closest(".sm-narrow.sm-compared") ? frames : [], ({ heading, sentence }) => (heading + sentence).length, said);
  }

  /** @param {Key[]} legend */
  keys(legend) {
    return legend.map((key) => el("span", {}, ...(key.swatch === "none" ? [] : [swatch(this.scene.theme, key.group, key.swatch)]), key.text));
  }

  advise() {
    const { scene } = this;
    const zoom = touch.matches || !scene.plots.length ? "" : `${scene.scrolls ? "Ctrl and scroll" : "scroll"} to zoom`;
    const hint = [this.handles.enabled && this.run.hint, zoom].filter(Boolean).join(" · ").replace(/^./, (first) => first.toUpperCase());
    if (hint !== this.hint.textContent) this.hint.textContent = this.hint.title = hint;
  }

  get frame() {
    return this.run.frames[this.index];
  }

  /** The last recorded frame at or before a step. @param {number} step */
  seek(step) {
    this.index = Math.max(0, this.run.frames.findLastIndex((frame) => frame.step <= step));
  }

  /** @param {Mark[]} extras @param {boolean} compared */
  show(extras, compared) {
    const { frame, scene } = this;
    this.from = this.marks;
    this.marks = [...frame.marks.map((i) => this.run.marks[i]), ...extras];
    const legendText = JSON.stringify(frame.legend);
    if (legendText !== this.legendText) {
      this.legendText = legendText;
      this.legend.replaceChildren(...this.keys(frame.legend));
    }
    scene.surface.canvas.ariaLabel = `${this.run.title}, ${frame.heading}`;
    if (compared) this.caption.replaceChildren(...said(frame));
  }

  /** @param {number} time how far through the eased move, from 0 to 1 */
  draw(time) {
    this.scene.draw(this.handles.applied(between(this.from, this.marks, time)));
    this.scene.onView();
  }
}
