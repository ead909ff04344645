// The small marks, which viz/marks.py writes as Plotly's scatter traces, as SVG over the chart.
// Plotly would lay out every axis again to move one of them, which takes longer than a frame.

import { svg, unescaped } from "./dom.js";

const LEADING = 1.3;

/** A trace gives a style once for all its points, or as a list. @param {any} value @param {number} i */
const nth = (value, i) => (typeof value === "object" ? value[i] : value);

/** @param {Mark} trace */
export const panelOf = (trace) => (trace.panel === 1 ? "main" : String(trace.panel));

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
    d: theme.shapes[theme.symbols.indexOf(name)], transform: `translate(${x} ${y}) scale(${radius})`,
    fill: nth(color, i), stroke: line.color, "stroke-width": line.width / radius,
  });
}

/** @param {Mark} trace @param {number} i @param {number[]} at */
function label({ text, textfont: { color, size, weight = 400 }, textposition = "middle center" }, i, [x, y]) {
  /** @type {string[]} */
  const lines = text[i].split("<br>");
  const [vertical, horizontal] = nth(textposition, i).split(" ");
  const em = nth(size, i);
  const raised = vertical === "top" ? 1 : vertical === "middle" ? 0.5 : 0;
  const first = y + em * (0.75 - raised * (1 + LEADING * (lines.length - 1)));
  const anchor = horizontal === "left" ? "end" : horizontal === "right" ? "start" : "middle";
  return svg("text", { fill: nth(color, i), "font-size": em, "font-weight": weight, "text-anchor": anchor, style: "white-space: pre" },
    ...lines.map((words, n) => svg("tspan", { x, y: first + n * LEADING * em }, unescaped(words))));
}

/** @param {Mark} trace @param {Box} box @param {Theme} theme */
function drawn(trace, box, theme) {
  const { left, right, top, bottom } = box;
  const at = Array.from(trace.x, (x, i) => [box.x0 + box.sx * x, box.y0 + box.sy * trace.y[i]]);
  // Text that may hang over its panel's edge goes with its point; anything else is cut there.
  const hangs = trace.cliponaxis === false;
  const margin = hangs ? 1 : 500;
  const parts = trace.mode === "lines" ? [line(trace, at)] : at.flatMap(([x, y], i) =>
    x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin
      ? [...(trace.marker ? [marker(trace, i, at[i], theme)] : []), label(trace, i, at[i])]
      : []);
  const [width, height] = [Math.max(right - left, 0), Math.max(bottom - top, 0)];
  return svg("svg", { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}`, overflow: hangs ? "visible" : "hidden" }, ...parts);
}

export class Overlay {
  root = svg("svg", { class: "sm-overlay", "aria-hidden": true });
  /** @type {Map<Mark, Element>} */ nodes = new Map();

  /** A trace that is already there stays, unless the axes have moved.
   * @param {Mark[]} traces @param {import("./scene.js").Scene} scene @param {boolean} moved */
  draw(traces, scene, moved) {
    const old = moved ? new Map() : this.nodes;
    this.nodes = new Map(traces.map((trace) => [trace, old.get(trace) ?? drawn(trace, scene.box(panelOf(trace)), scene.theme)]));
    const wanted = new Set(this.nodes.values());
    for (const node of [...this.root.children]) if (!wanted.has(node)) node.remove();
    [...wanted].forEach((node, i) => this.root.children[i] === node || this.root.insertBefore(node, this.root.children[i] ?? null));
  }
}
