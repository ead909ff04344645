// The small marks, which viz/marks.py writes as Plotly's scatter traces, as SVG over the chart.
// Plotly would lay out every axis again to move one of them, which takes longer than a frame.

import { same, svg } from "./dom.js";
import { LEADING, holds, labelsOf, nth, placed } from "./lettering.js";

/** Signs that belong to no group. @type {Record<string, string>} */
const SIGNS = { "x-thin": "M-.7-.7L.7.7M-.7.7L.7-.7", "cross-thin": "M-1 0H1M0-1V1" };

/** @param {Mark} trace @param {number[][]} at */
function line({ line: { color, width, dash }, fillcolor }, at) {
  let [d, open] = ["", false];
  const end = fillcolor ? "Z" : "";
  for (const [x, y] of at) {
    const real = Number.isFinite(x + y);
    d += real ? `${open ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}` : open ? end : "";
    open = real;
  }
  const dashes = dash === "dot" ? Math.max(width, 3) : "none";
  return svg("path", { d, fill: fillcolor ?? "none", stroke: color, "stroke-width": width, "stroke-dasharray": dashes, "stroke-linejoin": "round" });
}

/** @param {Mark} trace @param {number} i @param {number[]} at @param {Theme} theme */
function marker({ marker: { symbol = "circle", color, size, line } }, i, [x, y], theme) {
  const name = nth(symbol, i);
  const radius = nth(size, i) * (name.startsWith("triangle") ? 0.42 : 0.5); // Plotly's triangles are smaller
  return svg("path", {
    d: SIGNS[name] ?? theme.shapes[theme.symbols.indexOf(name)], transform: `translate(${x} ${y}) scale(${radius})`,
    fill: nth(color, i), stroke: line.color, "stroke-width": line.width / radius,
  });
}

/** A label's plate, if it has one, and its text. @param {Mark} trace @param {Label} label @param {Form} form */
function written({ textfont: { color, weight = 400 }, meta = {} }, { i, whole }, form) {
  const { left, top, right, bottom, lines, em, turned, align, padX } = form;
  const [width, height] = [right - left, bottom - top];
  const [x, middle] = [turned ? left + width / 2 : left + padX + align * (width - 2 * padX), top + height / 2];
  const first = middle + em * (0.3 - (LEADING * (lines.length - 1)) / 2);
  const text = svg("text", {
    fill: nth(color, i), "font-size": em, "font-weight": weight, "text-anchor": ["start", "middle", "end"][2 * align], style: "white-space: pre",
    ...(turned && { transform: `rotate(-90 ${x} ${middle})` }), ...(form.short && { "data-whole": whole }),
  }, ...lines.map((words, n) => svg("tspan", { x, y: first + n * LEADING * em }, words)));
  if (!meta.fillcolor) return [text];
  const outline = { stroke: nth(meta.linecolor, i) || "none", "stroke-width": 3 };
  return [svg("rect", { x: left, y: top, width, height, rx: 0.6 * em, fill: nth(meta.fillcolor, i), ...outline }), text];
}

/** @param {Mark} trace @param {Box} box @param {Theme} theme @param {Label[]} labels @param {(Form | undefined)[]} forms */
function drawn(trace, box, theme, labels, forms) {
  const { left, right, top, bottom } = box;
  const at = Array.from(trace.x, (x, i) => [box.x0 + box.sx * x, box.y0 + box.sy * trace.y[i]]);
  const texts = new Map(labels.map((label, n) => [label.i, forms[n] ? written(trace, label, forms[n]) : []]));
  const parts = trace.mode === "lines" ? [line(trace, at)] : at.flatMap(([x, y], i) =>
    [...(trace.marker && holds(box, { x, y }, 50) ? [marker(trace, i, at[i], theme)] : []), ...(texts.get(i) ?? [])]);
  const [width, height] = [Math.max(right - left, 0), Math.max(bottom - top, 0)];
  const overflow = trace.mode === "text" ? "visible" : "hidden";
  return svg("svg", { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}`, overflow }, ...parts);
}

/** Where a trace's text may lie: in its panel, or if it hangs over the edge, as far as the next one.
 * @param {Mark} trace @param {Box} box @param {import("./scene.js").Scene} scene @returns {Edges} */
function boundsOf(trace, box, scene) {
  if (trace.cliponaxis !== false) return box;
  const level = Object.keys(scene.home.meta.panels).map((panel) => scene.box(panel))
    .filter((other) => other.top < box.bottom && box.top < other.bottom);
  return {
    left: Math.max(0, ...level.map(({ right }) => right).filter((edge) => edge <= box.left)),
    right: Math.min(scene.layout.width, ...level.map(({ left }) => left).filter((edge) => edge >= box.right)),
    top: 0, bottom: scene.layout.height,
  };
}

/** Where Plotly has written ticks and titles. @param {Element} chart @returns {Edges[]} */
function chartTexts(chart) {
  const { x, y } = chart.getBoundingClientRect();
  return [...chart.querySelectorAll("text")].map((text) => text.getBoundingClientRect())
    .map(({ left, right, top, bottom }) => ({ left: left - x, right: right - x, top: top - y + 1, bottom: bottom - y - 1 }));
}

/** Markers' letters come first, then labels by rank. @param {Mark} trace */
const rankOf = (trace) => (trace.marker ? 100 : (trace.meta?.rank ?? 0));

export class Overlay {
  root = svg("svg", { class: "sm-overlay", "aria-hidden": true });
  /** @type {Map<Mark, {labels: Label[], forms: (Form | undefined)[], node?: Element}>} */ traces = new Map();
  /** @type {Map<Label, Form | undefined>} */ forms = new Map();
  /** @type {Edges[] | null} */ taken = null;

  /** A trace that is already there stays, unless the axes have moved or its labels must.
   * @param {Mark[]} traces @param {import("./scene.js").Scene} scene @param {boolean} moved */
  draw(traces, scene, moved) {
    if (moved) [this.traces, this.taken] = [new Map(), null];
    else if (same(traces, [...this.traces.keys()])) return;
    const measured = (/** @type {Mark} */ trace) => {
      const box = scene.box(trace.panel);
      return { labels: trace.text ? labelsOf(trace, box, boundsOf(trace, box, scene), scene.layout.font.family) : [], forms: [] };
    };
    this.traces = new Map(traces.map((trace) => [trace, this.traces.get(trace) ?? measured(trace)]));
    // Of equal rank, what is drawn on top comes first.
    const labels = [...this.traces].reverse().sort(([a], [b]) => rankOf(b) - rankOf(a))
      .flatMap(([trace, own]) => (trace.marker ? own.labels.toReversed() : own.labels));
    this.forms = placed(labels, labels.length ? (this.taken ??= chartTexts(scene.chart)) : []);
    const wanted = [...this.traces].map(([trace, own]) => {
      const forms = own.labels.map((label) => this.forms.get(label));
      if (!own.node || !same(forms, own.forms)) own.node = drawn(trace, scene.box(trace.panel), scene.theme, own.labels, forms);
      own.forms = forms;
      return own.node;
    });
    for (const node of [...this.root.children]) if (!wanted.includes(node)) node.remove();
    wanted.forEach((node, i) => this.root.children[i] === node || this.root.insertBefore(node, this.root.children[i] ?? null));
  }

  /** The labels that were shortened or gave way. */
  get abridged() {
    return [...this.forms].filter(([, form]) => !form || form.short).map(([label]) => label);
  }

  /** The whole of such a label, under a pointer. @param {Spot} spot */
  read(spot) {
    const away = (/** @type {Label} */ label) => {
      const form = this.forms.get(label);
      return Math.min(Math.hypot(label.x - spot.x, label.y - spot.y), form && holds(form, spot, 0) ? 1 : Infinity);
    };
    return this.abridged.filter((label) => away(label) < 10).sort((a, b) => away(a) - away(b))[0]?.whole.split("\n") ?? [];
  }
}
