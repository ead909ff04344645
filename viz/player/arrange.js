// Gives each panel its pixels: rows and columns by their shares, or a stack where those are too small.

import { unescaped } from "./dom.js";
import { widthOf, wrapped } from "./ruler.js";

const NARROW = 470;
/** The picture that a lesson's shares are chosen for. A stacked panel keeps about the size that it has there. */
const LAPTOP = { left: 0, top: 0, width: 660, height: 520 };
/** The font of the layout being arranged. */
let font = "";

/** @param {string} text */
const lengthOf = (text) => widthOf(text, font);
/** @param {number[]} values */
const sum = (values) => values.reduce((a, b) => a + b, 0);
/** @param {number} value @param {number} low @param {number} high */
const within = (value, low, high) => Math.max(low, Math.min(value, high));
/** @param {string[]} lines */
const chartText = (lines) => lines.map((line) => line.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("%{", "&#37;{")).join("<br>");

/** The first of a text's spellings that fits, or else the last, in lines.
 * @param {string[]} spellings @param {number} room @param {number} most lines */
function firstFitting(spellings, room, most) {
  const forms = spellings.map((text) => wrapped(text.trim(), room, font).filter(Boolean));
  return forms.find((lines) => lines.length <= most && lines.every((line) => lengthOf(line) <= room)) ?? spellings.slice(-1);
}

/** About the longest number that Plotly will write on an axis. @param {Record<string, any>} axis */
function longestTick({ range, scaleanchor }) {
  const [low, high] = [Math.min(...range), Math.max(...range)];
  const last = Math.floor(Math.log10((high - low) / 4 || 1));
  const first = Math.floor(Math.log10(Math.max(-low, high) * (scaleanchor ? 2 : 1) || 1)); // equal units widen the range
  const digits = first >= 4 || first < -4 ? `0.${"0".repeat(within(first - last, 0, 12))}e+0` : (10 ** Math.max(first, 0)).toFixed(within(-last, 0, 12));
  return (low < 0 || scaleanchor ? "−" : "") + digits;
}

/** The least gap between any two. @param {number[]} values */
const closest = (values) => Math.min(...values.toSorted((a, b) => a - b).map((value, i, all) => value - (all[i - 1] ?? -Infinity)));

/** Each panel's cell. @param {Tree} tree @param {Rect} rect @returns {Cell[]} */
function divided(tree, rect) {
  if (typeof tree === "string") return [{ ...rect, name: tree }];
  const [start, length] = /** @type {["left" | "top", "width" | "height"]} */ (tree.row ? ["left", "width"] : ["top", "height"]);
  let at = rect[start];
  return tree.parts.flatMap((part, i) => {
    const own = (rect[length] * tree.shares[i]) / sum(tree.shares);
    at += own;
    return divided(part, { ...rect, [start]: at - own, [length]: own });
  });
}

/** The main panel in view, and the others in lines below it. @param {Record<string, any>} layout @param {Rect} view @param {number} em */
function stacked(layout, view, em) {
  const { tree, panels } = layout.meta;
  const [main, ...others] = divided(tree, LAPTOP).sort((a, b) => Number(b.name === "main") - Number(a.name === "main"));
  /** @type {Cell[][]} */
  const lines = [];
  for (const cell of others) {
    const { axes, tabular } = panels[cell.name];
    const small = !tabular && Math.max(cell.width, cell.height) < 240;
    cell.width = small ? (layout[`xaxis${axes}`].matches ? 110 : 165) : Math.max(cell.width, 260);
    cell.height = within(cell.height, (tabular ? 12 : 9) * em, 390);
    const line = lines.at(-1);
    if (line && sum(line.map(({ width }) => width)) + cell.width <= view.width) line.push(cell);
    else lines.push([cell]);
  }
  let top = Math.min(view.height, within(0.8 * view.width, main.height, 1.3 * main.height));
  const cells = [{ ...view, height: top, name: "main" }];
  for (const line of lines) {
    const height = Math.max(...line.map((cell) => cell.height));
    cells.push(...divided({ row: true, parts: line.map(({ name }) => name), shares: line.map(({ width }) => width) }, { ...view, top, height }));
    top += height;
  }
  return cells;
}

/** A cell's texts, wrapped to it, and the margins that they and its ticks take.
 * @param {Record<string, any>} layout @param {Cell} cell @param {number} em @param {Edges} least margins */
function furnished(layout, cell, em, least = { left: 0, right: 0, top: 0, bottom: 0 }) {
  const { axes, title } = layout.meta.panels[cell.name];
  const [x, y] = [layout[`xaxis${axes}`], layout[`yaxis${axes}`]];
  const [line, gap] = [1.35 * em, 0.45 * em];
  /** @param {string} text @param {number} room @param {number} most */
  const fitted = (text, room, most) => firstFitting(layout.meta.spellings.find((/** @type {string[]} */ [whole]) => whole === text) ?? [text], room, most);
  const larger = x.title.font.size / em;
  // It is centred on the axis, under which there may be three lines. A wide heading hangs over it.
  const overhung = lengthOf(title) > cell.width - least.left - least.right;
  const yTitle = fitted(unescaped(y.title.text), (cell.height - Math.max(3.3 * line, overhung ? least.top + least.bottom : 0)) / larger, 2);
  /** @type {string[][]} */
  const yNames = y.ticktext?.map((/** @type {string} */ name) => fitted(unescaped(name), 0.4 * cell.width, 1)) ?? [];
  const yTicks = y.showticklabels ? Math.max(...(y.ticktext ? yNames.flat() : [longestTick(y)]).map(lengthOf), 0) + 3 : 0;
  const left = Math.max(least.left, gap + yTicks + (yTitle.length && gap + yTitle.length * line));
  const right = Math.max(least.right, x.showticklabels ? 2 * gap : gap);
  const room = cell.width - left - right;
  /** @type {string[][]} */
  const xNames = x.ticktext?.map((/** @type {string} */ name) => fitted(unescaped(name), room / x.ticktext.length, 2)) ?? [];
  const xTitle = fitted(unescaped(x.title.text), room / larger, 2);
  const xTicks = x.showticklabels ? Math.max(1, ...xNames.map((lines) => lines.length)) : 0;
  // A title too long for the axes starts at the cell's edge instead.
  const indent = lengthOf(title) <= room ? left : gap;
  const heading = fitted(title, cell.width - indent - gap, 3);
  const top = gap + heading.length * line;
  const bottom = gap + (xTicks + xTitle.length) * line + (xTitle.length && gap / 2);
  return { cell, x, y, xTitle, yTitle, xNames, yNames, heading, indented: indent === left, margin: { left, right, top, bottom } };
}

/** Panels in line that have ticks, or the same range, get the same margins, so that their axes line up.
 * @param {ReturnType<typeof furnished>[]} all */
function align(all) {
  const ticked = (/** @type {typeof all[0]} */ { x, y }) => x.showticklabels || y.showticklabels;
  for (const [axis, start, length, sides] of /** @type {const} */ ([["x", "left", "width", ["left", "right"]], ["y", "top", "height", ["top", "bottom"]]])) {
    for (const a of all) {
      for (const b of all) {
        const inLine = Math.abs(a.cell[start] - b.cell[start]) + Math.abs(a.cell[length] - b.cell[length]) < 1;
        const alike = (ticked(a) && ticked(b) && !a[axis === "x" ? "y" : "x"].ticktext && !b[axis === "x" ? "y" : "x"].ticktext)
          || (a[axis].showline && b[axis].showline && String(a[axis].range) === String(b[axis].range));
        if (inLine && alike) for (const side of sides) a.margin[side] = Math.max(a.margin[side], b.margin[side]);
      }
    }
  }
  return all;
}

/** @param {{cell: Rect, margin: Record<string, number>}} panel @returns {Rect} */
const inner = ({ cell, margin }) => ({
  left: Math.round(cell.left + margin.left), width: Math.max(Math.round(cell.width - margin.left - margin.right), 1),
  top: Math.round(cell.top + margin.top), height: Math.max(Math.round(cell.height - margin.top - margin.bottom), 1),
});

/** Writes the panels' places and titles into Plotly's layout, whose height grows if they stack.
 * @param {Record<string, any>} layout with the width and height in view
 * @returns {Record<string, Rect>} each panel's room under its title, for tables */
export function arrange(layout) {
  const { tree, panels } = layout.meta;
  const em = layout.font.size;
  font = `${em}px ${layout.font.family}`;
  const view = { left: 0, top: 0, width: Math.max(layout.width, 40), height: Math.max(layout.height, 40) };
  // Twice, since lining panels up may leave a title less room.
  const laid = (/** @type {Cell[]} */ cells) =>
    align(align(cells.map((cell) => furnished(layout, cell, em))).map(({ cell, margin }) => furnished(layout, cell, em, margin)));
  let all = laid(divided(tree, view));
  const cramped = view.width < NARROW || (view.height < 0.7 * LAPTOP.height && all.some((panel) => inner(panel).height < 6 * em));
  if (all.length > 1 && cramped) all = laid(stacked(layout, view, em));
  const height = (layout.height = Math.round(Math.max(view.height, ...all.map(({ cell }) => cell.top + cell.height))));
  Object.assign(layout, { margin: { l: 0, r: 0, t: 0, b: 0 }, annotations: [] });
  return Object.fromEntries(all.map((panel) => {
    const { cell, x, y, heading, margin } = panel;
    const plot = inner(panel);
    x.domain = [plot.left, plot.left + plot.width].map((at) => within(at / view.width, 0, 1));
    y.domain = [plot.top + plot.height, plot.top].map((at) => within(1 - at / height, 0, 1));
    Object.assign(x, { tickangle: 0, nticks: within(Math.floor(plot.width / (lengthOf(longestTick(x)) + 1.5 * em)), 2, 8) });
    y.nticks = within(Math.floor(plot.height / (1.5 * em)), 2, 8);
    if (y.tickvals?.length > 1) y.tickfont = { size: within((plot.height * closest(y.tickvals)) / Math.abs(y.range[1] - y.range[0]) / 1.15, 0.7 * em, em) };
    for (const [axis, title, names] of [[x, panel.xTitle, panel.xNames], [y, panel.yTitle, panel.yNames]]) {
      axis.title.text = chartText(title);
      if (axis.ticktext) axis.ticktext = names.map(chartText);
    }
    if (heading.length) layout.annotations.push(titled(chartText(heading), panels[cell.name].axes, panel.indented ? 0 : 0.45 * em - margin.left));
    const top = heading.length ? plot.top : cell.top;
    return [cell.name, { left: cell.left, width: cell.width, top, height: cell.top + cell.height - top }];
  }));
}

/** @param {string} text @param {string} axes @param {number} xshift */
const titled = (text, axes, xshift) =>
  ({ text, x: 0, y: 1, xref: `x${axes} domain`, yref: `y${axes} domain`, xanchor: "left", yanchor: "bottom", align: "left", xshift, borderpad: 0, showarrow: false });
