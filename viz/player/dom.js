// Building elements. Text always goes in as text, never as markup.

/** The way that each arrow key points on the screen. @type {Record<string, number[]>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Handlers become listeners: one that is assigned cancels its event whenever it returns false.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Record<string, any>} props @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[T]}
 */
export function el(tag, props = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(props)) {
    if (name.includes("-") || name === "role" || name === "class") node.setAttribute(name, value);
    else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else Reflect.set(node, name, value);
  }
  node.append(...children);
  return node;
}

/** @param {string} tag @param {Record<string, any>} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** After a mouse click the button lets go of the focus, so that Space still plays and pauses.
 * @param {Node | string} label @param {() => void} action @param {Record<string, any>} props */
export function button(label, action, props = {}) {
  const node = el("button", { type: "button", ...props }, label);
  node.addEventListener("click", (event) => {
    if (event.detail) node.blur();
    action();
  });
  return node;
}

/** Text between the two control characters of viz/text.py is bold. @param {string} text */
export const rich = (text) => text.split(/[\x02\x03]/).map((part, i) => (i % 2 ? el("b", {}, part) : part));

/** @param {string} text */
export const unmarked = (text) => text.replace(/[\x02\x03]/g, "");

/** Undoes chart_text of viz/text.py. @param {string} text */
export const unescaped = (text) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&#37;", "%").replaceAll("&amp;", "&");

/** @param {Theme} theme @param {number} group -1 or 255 for none */
export const colourOf = (theme, group) =>
  group < 0 || group === 255 ? theme.grey : theme.colours[group % theme.colours.length];

/** @param {Theme} theme @param {number} group */
export const shapeOf = (theme, group) => theme.shapes[group < 0 || group === 255 ? 0 : group % theme.shapes.length];

/** @param {Theme} theme @param {number} group @param {string} kind */
export function swatch(theme, group, kind = "point") {
  const colour = colourOf(theme, group);
  const d = shapeOf(theme, group);
  const stroke = { fill: "none", stroke: group < 0 ? theme.muted : colour, "stroke-width": 0.4 };
  const shades = ["#081430", "#2868a0", "#a0c8e2", "#fafcff"];
  /** @type {Record<string, () => Element[]>} */
  const kinds = {
    point: () => [svg("path", { d, fill: colour })],
    hollow: () => [svg("path", { d, ...stroke })],
    ring: () => [svg("path", { d, ...stroke, fill: colour, stroke: theme.ink })],
    line: () => [svg("path", { d: "M-1.4 0H1.4", ...stroke })],
    dashed: () => [svg("path", { d: "M-1.4 0H1.4", ...stroke, "stroke-dasharray": "0.6 0.5" })],
    shades: () => shades.map((fill, i) => svg("rect", { x: i * 0.7 - 1.4, y: -1.4, width: 0.7, height: 2.8, fill })),
  };
  return svg("svg", { class: "sm-swatch", viewBox: "-1.4 -1.4 2.8 2.8", "aria-hidden": true }, ...(kinds[kind]?.() ?? []));
}

/** @param {Theme} theme @param {Line[]} lines */
export function arithmetic(theme, lines) {
  return lines.map((line) => {
    const mark = line.group === null ? [] : [swatch(theme, line.group)];
    const strong = line.strong ? " sm-strong" : "";
    if (!line.result) return el("div", { class: "sm-remark" + strong }, ...mark, line.expression);
    return el(
      "div",
      { class: "sm-line" + strong },
      el("span", { class: line.name ? "sm-name sm-named" : "sm-name" }, ...mark, line.name),
      el("span", { class: "sm-expression" }, line.expression),
      el("span", { class: "sm-equals" }, `${line.sign} ${line.result}`),
    );
  });
}

/** The first row and column are headers. @param {string[][]} rows */
export const tableRows = (rows) =>
  rows.map((row, r) => el("tr", {}, ...row.map((cell, c) => el(cell && !(r && c) ? "th" : "td", {}, cell))));

/** Keeps an element as high as the longest that it will hold, so that what is below it holds still.
 * @template T @param {HTMLElement} node @param {T[]} contents none to let it go
 * @param {(content: T) => number} length @param {(content: T) => (Node | string)[]} made */
export function steady(node, contents, length, made) {
  node.style.height = "";
  if (!contents.length) return;
  const held = [...node.childNodes];
  const heights = contents.toSorted((a, b) => length(b) - length(a)).slice(0, 3).map((content) => {
    node.replaceChildren(...made(content));
    return node.getBoundingClientRect().height;
  });
  node.replaceChildren(...held);
  node.style.height = `${Math.ceil(Math.max(...heights))}px`;
}

/** @param {string} name @param {Blob} blob */
export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** @param {unknown[]} a @param {unknown[]} b */
export const same = (a, b) => a.length === b.length && a.every((item, i) => item === b[i]);

/** Whether the page around it is dark, which its light text shows. @param {Element} element */
export function isDark(element) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g)?.map(Number) ?? [0, 0, 0];
  return red + green + blue > 384;
}
