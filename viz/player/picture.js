// The step on screen as an SVG or PNG: the player's own canvas and chart, with legend and sentence.

import { el, svg, swatch, unmarked } from "./dom.js";
import { widthOf, wrapped } from "./ruler.js";
import { tableAsSvg } from "./table_picture.js";

const FONT = { "font-family": "sans-serif", "font-size": 15 };
const LEADING = 20;
const MARGIN = 12;

/** @param {string} text @param {number} width @param {number} weight */
const linesOf = (text, width, weight) => wrapped(text, width, `${weight} 15px sans-serif`).map((words) => ({ words, weight }));

/** The legend, title and sentence under a picture, in rows. @param {Run} run @param {Frame} frame @param {number} width */
function caption(run, frame, width) {
  let [left, row] = [MARGIN, 0];
  const room = width - 2 * MARGIN;
  const keys = frame.legend.map((key) => {
    const length = 34 + widthOf(key.text, "15px sans-serif");
    if (left > MARGIN && left + length > width) [left, row] = [MARGIN, row + 1];
    const placed = { key, left, row, lines: linesOf(key.text, room - 18, 400) };
    left += length;
    row += Math.max(placed.lines.length - 1, 0);
    return placed;
  });
  const lines = [...linesOf(`${run.title} · step ${frame.step} · ${frame.heading}`, room, 700), ...linesOf(unmarked(frame.sentence), room, 400)];
  return { keys, lines, legendRows: row + 1 };
}

/** @type {WeakMap<object, number[]>} by layout, which is new for each run and each size */
const rooms = new WeakMap();

/** The most rows that any step's legend and words take, so that a GIF's frames are alike.
 * @param {import("./pane.js").Pane} pane */
function roomOf({ run, scene: { layout } }) {
  const known = rooms.get(layout);
  if (known) return known;
  const captions = run.frames.map((frame) => caption(run, frame, layout.width));
  const room = [Math.max(...captions.map((c) => c.legendRows)), Math.max(...captions.map((c) => c.lines.length))];
  rooms.set(layout, room);
  return room;
}

/** @param {import("./pane.js").Pane} pane @param {number} x @param {number} legendTop @param {number} wordsTop */
async function paneAsSvg({ scene, frame, run }, x, legendTop, wordsTop) {
  const { width, height } = scene.layout;
  const { theme } = scene;
  const url = await scene.Plotly.toImage(scene.chart, { format: "svg", width, height });
  const chart = new DOMParser().parseFromString(decodeURIComponent(url.slice(url.indexOf(",") + 1)), "image/svg+xml").documentElement;
  const { keys, lines } = caption(run, frame, width);
  const legend = keys.flatMap(({ key, left, row, lines }) => {
    const [mark, top] = [swatch(theme, key.group, key.swatch), legendTop + LEADING * row];
    for (const [name, value] of Object.entries({ x: left, y: top + 2, width: 14, height: 14 })) mark.setAttribute(name, String(value));
    return [mark, ...lines.map(({ words }, i) => svg("text", { x: left + 18, y: top + 14 + LEADING * i, fill: theme.muted }, words))];
  });
  // An inner svg cuts off what would reach into the next pane.
  return svg("svg", { x, width, ...FONT },
    svg("image", { href: scene.surface.canvas.toDataURL(), width, height }), chart,
    svg("g", { "font-family": scene.layout.font.family }, scene.overlay.root.cloneNode(true)),
    ...[...scene.tables.values()].filter(({ root }) => !root.hidden).map(tableAsSvg), ...legend,
    ...lines.map(({ words, weight }, i) => svg("text", { x: MARGIN, y: wordsTop + 14 + LEADING * i, fill: theme.ink, "font-weight": weight }, words)));
}

/** @param {import("./pane.js").Pane[]} panes */
export async function asSvg(panes) {
  const { layout, theme } = panes[0].scene;
  const [legendRows, wordRows] = [0, 1].map((part) => Math.max(...panes.map((pane) => roomOf(pane)[part])));
  const legendTop = Math.max(...panes.map(({ scene }) => scene.layout.height));
  const wordsTop = legendTop + LEADING * legendRows + 6;
  const [width, height] = [layout.width * panes.length, wordsTop + LEADING * wordRows + MARGIN];
  const parts = await Promise.all(panes.map((pane, i) => paneAsSvg(pane, layout.width * i, legendTop, wordsTop)));
  const picture = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, svg("rect", { width, height, fill: theme.paper }), ...parts);
  return new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
}

/** @param {import("./pane.js").Pane[]} panes @param {number} scale @param {number} pixels the most that it may have */
export async function asCanvas(panes, scale, pixels = Infinity) {
  const image = new Image();
  image.src = URL.createObjectURL(await asSvg(panes));
  await image.decode();
  const by = Math.min(scale, Math.sqrt(pixels / (image.width * image.height)));
  const canvas = el("canvas", { width: image.width * by, height: image.height * by });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas;
}

/** @param {import("./pane.js").Pane[]} panes @returns {Promise<Blob>} */
export async function asPng(panes) {
  const canvas = await asCanvas(panes, 2);
  return new Promise((resolve, reject) => canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The picture is too large for this browser.")))));
}
