// One picture: a Plotly chart for axes and zoom, between a canvas of dense marks and the small ones.

import { arrange } from "./arrange.js";
import { el, same } from "./dom.js";
import { drawField } from "./field.js";
import { inNotebook } from "./notebook.js";
import { Overlay } from "./overlay.js";
import { drawPoints } from "./points.js";
import { Surface, drawAreas, drawSegments } from "./surface.js";
import { Table } from "./table.js";

/** @type {Record<string, typeof drawPoints>} */
const DRAW = { points: drawPoints, segments: drawSegments, field: drawField, areas: drawAreas };
export const CONFIG = { displayModeBar: false, showSendToCloud: false, scrollZoom: true, doubleClick: false, showTips: false, showAxisDragHandles: false };
export const CLEAR = { paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)", hovermode: false };

export class Scene {
  surface = new Surface();
  chart = /** @type {any} */ (el("div", { class: "sm-chart", "aria-hidden": true }));
  overlay = new Overlay();
  root = el("div", { class: "sm-scene" }, this.surface.canvas, this.chart, this.overlay.root);
  /** The room in view. Stacked panels reach below it. */
  window = el("div", { class: "sm-window" }, this.root);
  view = { width: 0, height: 0 };
  /** @type {Record<string, Rect>} where each panel's tables go */ rooms = {};
  /** @type {Map<string, Table>} by panel */ tables = new Map();
  /** @type {Mark[]} tables and their highlights */ tabular = [];
  /** @type {Mark[]} */ traces = [];
  /** @type {Mark[]} */ dense = [];
  /** @type {Record<string, any>} */ layout = {};
  /** @type {Record<string, any>} the layout before any zoom */ home = {};
  /** Which dense mark is hovered over and shown large. */
  magnified = -1;
  zoomed = false;
  stale = true;
  plotted = "";
  onView = () => {};
  /** @type {(row: Mark, panel: string) => void} */ onRow = () => {};

  /** @param {PlotlyLibrary} Plotly @param {Theme} theme */
  constructor(Plotly, theme) {
    this.Plotly = Plotly;
    this.theme = theme;
    this.resizes = new ResizeObserver(() => this.chart.layout && this.resized() && this.redraw());
    this.resizes.observe(this.window);
  }

  /** Lays the panels out again if their room has changed, and says whether it had.
   * A sliver is left alone: the frame is about to become one column. */
  resized() {
    const { clientWidth, clientHeight } = this.window;
    const changed = clientWidth > 100 && (clientWidth !== this.view.width || clientHeight !== this.view.height);
    if (changed) this.load(this.home, true);
    return changed;
  }

  get axes() {
    return Object.keys(this.home).filter((key) => /^[xy]axis/.test(key));
  }

  /** The names of the panels that have axes to point at. */
  get plots() {
    return Object.keys(this.home.meta.panels).filter((name) => !this.home.meta.panels[name].tabular);
  }

  /** Whether the wheel is wanted for scrolling, through stacked panels or a notebook. */
  get scrolls() {
    return inNotebook || this.layout.height > this.view.height;
  }

  /** Plotly's name for one of a panel's axes. @param {string} axis x or y @param {string} panel */
  axis(axis, panel) {
    return `${axis}axis${this.home.meta.panels[panel].axes}`;
  }

  /** @param {Record<string, any>} home @param {boolean} keepZoom */
  load(home, keepZoom) {
    const old = this.layout;
    if (home !== this.home) this.dropTables(home);
    this.home = home;
    this.view = { width: this.window.clientWidth, height: this.window.clientHeight };
    this.layout = { ...structuredClone(home), ...CLEAR, dragmode: "pan", ...this.view };
    this.layout.font.family = getComputedStyle(this.root).fontFamily;
    this.rooms = arrange(this.layout);
    this.window.style.setProperty("--below", `${this.layout.height - this.view.height}px`);
    this.zoomed &&= keepZoom && this.axes.every((axis) => old[axis]);
    if (this.zoomed) for (const axis of this.axes) this.layout[axis].range = [...old[axis].range];
    this.stale = true;
  }

  /** Each layer is redrawn only if it changed. @param {Mark[]} marks */
  draw(marks) {
    const traces = marks.filter((mark) => !mark.mark);
    const dense = marks.filter((mark) => mark.mark in DRAW);
    if (this.stale) {
      this.resized();
      this.plot();
    }
    this.tabulate(marks.filter((mark) => mark.mark === "table" || mark.mark === "highlight"));
    this.overlay.draw(traces, this, this.stale);
    const changed = this.stale || !same(dense, this.dense);
    [this.traces, this.dense, this.stale] = [traces, dense, false];
    if (changed) this.paint();
  }

  /** @param {Mark[]} marks */
  tabulate(marks) {
    this.tabular = marks;
    for (const [panel, room] of Object.entries(this.rooms)) {
      const [tables, highlights] = ["table", "highlight"].map((kind) => marks.filter((mark) => mark.mark === kind && mark.panel === panel));
      const known = this.tables.get(panel);
      if (!known && !tables.length) continue;
      const table = known ?? new Table(this.theme, (row) => this.onRow(row, panel));
      if (!known) this.root.append(table.root);
      if (!known || this.stale) table.place(room, this.layout.font.size);
      this.tables.set(panel, table);
      table.show(tables, highlights);
    }
  }

  /** A table outlives its run, with its focus and scrolling, if its panel and colours do. @param {Record<string, any>} home */
  dropTables(home) {
    for (const [panel, table] of this.tables) {
      if (home.meta.panels[panel] && table.theme.paper === this.theme.paper) continue;
      table.root.remove();
      this.tables.delete(panel);
    }
  }

  redraw() {
    this.draw([...this.traces, ...this.dense, ...this.tabular]);
    this.onView();
  }

  plot() {
    const fresh = !this.chart.layout;
    // A new run often has the last one's axes, and laying them out is most of what it costs to show.
    const asked = JSON.stringify(this.layout);
    if (asked === this.plotted) return void (this.layout = this.chart.layout);
    this.plotted = asked;
    // Plotly leaves out a panel that has no trace.
    const holders = this.axes.filter((axis) => axis[0] === "x").map((axis) => axis.slice(5))
      .map((n) => ({ type: "scatter", x: [], y: [], xaxis: `x${n}`, yaxis: `y${n}` }));
    this.Plotly.react(this.chart, holders, this.layout, CONFIG);
    if (!fresh) return;
    for (const event of ["plotly_relayouting", "plotly_relayout"]) {
      this.chart.on(event, () => {
        [this.zoomed, this.plotted] = [true, ""];
        this.paint();
        this.overlay.draw(this.traces, this, true);
        this.onView();
      });
    }
  }

  enlarged() {
    const small = this.dense[this.magnified];
    const large = small?.enlarges && this.dense.find((mark) => mark.mark === "field" && mark.panel === "main");
    return large ? this.dense.map((mark) => (mark === large ? { ...small, x: large.x, y: large.y, panel: "main" } : mark)) : this.dense;
  }

  paint() {
    this.surface.begin(this.layout.width, this.layout.height, this.theme.paper);
    for (const mark of this.enlarged()) DRAW[mark.mark](this.surface, mark, this.box(mark.panel, this.surface.ratio), this.theme);
    this.surface.flush();
  }

  /** @param {string} panel @param {number} ratio pixels to a CSS pixel @returns {Box} */
  box(panel, ratio = 1) {
    const [x, y] = ["x", "y"].map((axis) => this.chart._fullLayout[this.axis(axis, panel)]);
    const sx = (ratio * x._length) / (x.range[1] - x.range[0]);
    const sy = (-ratio * y._length) / (y.range[1] - y.range[0]);
    const [left, top] = [ratio * x._offset, ratio * y._offset];
    return {
      left: Math.max(0, Math.round(left)), right: Math.min(Math.round(left + ratio * x._length), Math.round(ratio * this.layout.width)),
      top: Math.max(0, Math.round(top)), bottom: Math.min(Math.round(top + ratio * y._length), Math.round(ratio * this.layout.height)),
      sx, sy, x0: left - sx * x.range[0], y0: top - sy * y.range[1],
    };
  }

  /** @param {number} factor @param {Hit | null} about a place that holds still; else the main panel's middle */
  zoom(factor, about = null) {
    this.reframe(about?.panel ?? "main", (axis, low, high) => {
      const still = about?.[axis] ?? (low + high) / 2;
      return [low, high].map((end) => still + (end - still) / factor);
    });
  }

  /** @param {string} panel @param {number} x @param {number} y as shares of what is in view */
  pan(panel, x, y) {
    this.reframe(panel, (axis, low, high) => [low, high].map((end) => end + { x, y }[axis] * (high - low)));
  }

  /** New ranges for a panel and those that share its zoom.
   * @param {string} panel @param {(axis: "x" | "y", low: number, high: number) => number[]} change */
  reframe(panel, change) {
    const leader = (/** @type {string} */ name) => this.home[name].matches ?? name.replace("axis", "");
    for (const axis of /** @type {const} */ (["x", "y"])) {
      const name = this.axis(axis, panel);
      const [low, high] = this.chart._fullLayout[name].range;
      for (const other of this.axes) if (leader(other) === leader(name)) this.layout[other].range = change(axis, low, high);
    }
    this.zoomed = true;
    this.load(this.home, true);
    this.redraw();
  }

  showAll() {
    this.load(this.home, false);
    this.redraw();
  }

  dispose() {
    this.resizes.disconnect();
    this.Plotly.purge(this.chart);
  }
}
