// What is in view of a panel's tables, as plain SVG, for exported pictures.

import { svg } from "./dom.js";

/** A text's lines as the browser wrapped them. @param {Text} node */
function linesOf(node) {
  const range = new Range();
  /** @type {{words: string, left: number, right: number, middle: number}[]} */
  const lines = [];
  for (const { 0: letter, index } of node.data.matchAll(/[^\n\u2060]/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + letter.length);
    const { left, right, top, bottom, width } = range.getBoundingClientRect();
    const line = lines.at(-1);
    if (!width) continue;
    if (line && top < line.middle) Object.assign(line, { words: line.words + letter, left: Math.min(line.left, left), right: Math.max(line.right, right) });
    else lines.push({ words: letter, left, right, middle: (top + bottom) / 2 });
  }
  return lines;
}

/** @param {Element} node @param {DOMRect} view @returns {Element[]} */
function copied(node, view) {
  const { x, y, width, height, bottom, right } = node.getBoundingClientRect();
  if (!height || (node.matches("tbody > tr") && (bottom < view.top || y > view.bottom))) return [];
  const place = { x, y, width, height };
  if (node instanceof SVGElement) return [svg("svg", { ...place, viewBox: node.getAttribute("viewBox") }, ...node.cloneNode(true).childNodes)];
  const style = getComputedStyle(node);
  /** @type {Element[]} */
  const parts = style.backgroundColor === "rgba(0, 0, 0, 0)" ? [] : [svg("rect", { ...place, fill: style.backgroundColor })];
  for (const [side, at] of Object.entries({ top: y + 0.5, bottom: bottom - 0.5 })) {
    const stroke = style.getPropertyValue(`border-${side}-color`);
    if (parseFloat(style.getPropertyValue(`border-${side}-width`))) parts.push(svg("path", { d: `M${x} ${at}H${right}`, stroke }));
  }
  if (node.matches("td[aria-current]")) parts.push(svg("rect", { x: x + 1, y: y + 1, width: width - 2, height: height - 2, fill: "none", stroke: style.outlineColor, "stroke-width": 2 }));
  const font = { fill: style.color, "font-size": style.fontSize, "font-weight": style.fontWeight, style: "white-space: pre" };
  // The head and the first column go last, since the rest scrolls under them.
  const held = (/** @type {ChildNode} */ child) => Number(child instanceof Element && child.matches("thead, tr > :first-child"));
  for (const child of [...node.childNodes].sort((a, b) => held(a) - held(b))) {
    if (child instanceof Element) parts.push(...copied(child, view));
    // The file may be shown in another font, so each line is held to its length.
    if (child instanceof Text) parts.push(...linesOf(child).map(({ words, left, right, middle }) =>
      svg("text", { ...font, x: left, y: middle + 0.35 * parseFloat(style.fontSize), textLength: right - left, lengthAdjust: "spacingAndGlyphs" }, words)));
  }
  return parts;
}

/** @param {import("./table.js").Table} table */
export function tableAsSvg({ root, scroller }) {
  const view = root.getBoundingClientRect();
  const { width, height } = view;
  return svg("svg", { x: root.offsetLeft, y: root.offsetTop, width, height, viewBox: `${view.x} ${view.y} ${width} ${height}` }, ...copied(scroller, view));
}
