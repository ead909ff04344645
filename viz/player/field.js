// The field mark: each pixel looks up its cell, so uneven cells stay exact at any zoom.

import { mix, packed } from "./surface.js";

/** The cell that holds a value, or -1. @param {Float64Array} edges @param {number} cells @param {number} value */
function cellAt(edges, cells, value) {
  const last = edges.length - 1;
  if (!(value >= edges[0] && value < edges[last])) return -1;
  if (last !== cells) return Math.floor(((value - edges[0]) / (edges[1] - edges[0])) * cells);
  let [low, high] = [0, last];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (value < edges[middle]) high = middle;
    else low = middle;
  }
  return low;
}

/** The grid's row and column under a pixel, each -1 outside.
 * @param {Mark} mark @param {Box} box @param {"x" | "y"} axis @param {number} pixel */
export function cellUnder(mark, box, axis, pixel) {
  const [order, cells, value] =
    axis === "x"
      ? [mark.columns, mark.shape[1], (pixel + 0.5 - box.x0) / box.sx]
      : [mark.rows, mark.shape[0], (pixel + 0.5 - box.y0) / box.sy];
  const cell = cellAt(mark[axis], order?.length ?? cells, value);
  return cell >= 0 && order ? order[cell] : cell;
}

/** The pixels that a field covers along an axis. @param {Float64Array} edges @param {number[]} scale */
function covered(edges, [origin, unit, low, high]) {
  const ends = [edges[0], edges[edges.length - 1]].map((edge) => origin + unit * edge);
  return [Math.max(low, Math.floor(Math.min(...ends))), Math.min(high, Math.ceil(Math.max(...ends)))];
}

/** Values blended between the middles of cells, then looked up.
 * @param {Int32Array} pixels @param {number} stride @param {Mark} mark @param {Box} box
 * @param {number[]} extent @param {Int32Array} table */
function drawSmooth(pixels, stride, { values, shape: [height, width], x, y }, box, [left, right, top, bottom], table) {
  /** @param {number} value @param {Float64Array} edges @param {number} cells */
  const place = (value, edges, cells) =>
    Math.min(cells - 1, Math.max(0, ((value - edges[0]) / (edges[edges.length - 1] - edges[0])) * cells - 0.5));
  const across = Float32Array.from({ length: right - left }, (_, i) => place((left + i + 0.5 - box.x0) / box.sx, x, width));
  const row = new Float32Array(width + 1);
  for (let v = top; v < bottom; v++) {
    const up = place((v + 0.5 - box.y0) / box.sy, y, height);
    const [below, above] = [Math.floor(up) * width, Math.ceil(up) * width];
    for (let c = 0; c < width; c++) row[c] = values[below + c] + (values[above + c] - values[below + c]) * (up % 1);
    for (let i = 0; i < across.length; i++) {
      const c = across[i] | 0;
      pixels[v * stride + left + i] = table[(row[c] + (row[c + 1] - row[c]) * (across[i] - c) + 0.5) | 0];
    }
  }
}

/** @param {import("./surface.js").Surface} surface @param {Mark} mark @param {Box} box @param {Theme} theme */
export function drawField(surface, mark, box, theme) {
  const { values, colors, outline } = mark;
  const [left, right] = covered(mark.x, [box.x0, box.sx, box.left, box.right]);
  const [top, bottom] = covered(mark.y, [box.y0, box.sy, box.top, box.bottom]);
  if (left >= right || top >= bottom) return;
  surface.use({ left, right, top, bottom });
  const pixels = surface.pixels();
  const stride = surface.canvas.width;
  const paper = packed(theme.paper);
  const table = Int32Array.from({ length: 256 }, (_, v) =>
    colors ? mix(paper, colors[4 * v] | (colors[4 * v + 1] << 8) | (colors[4 * v + 2] << 16), colors[4 * v + 3] + 1) : 0);
  const region = Uint8Array.from({ length: 256 }, (_, v) => (outline ? v / outline : 0));
  const ink = mix(paper, packed(theme.ink), 200);
  if (mark.smooth) return drawSmooth(pixels, stride, mark, box, [left, right, top, bottom], table);
  const columns = Int32Array.from({ length: right - left }, (_, i) => cellUnder(mark, box, "x", left + i));
  const width = mark.shape[1];

  for (let y = top, above = -1, repeats = 0; y < bottom; y++) {
    const row = cellUnder(mark, box, "y", y);
    const start = y * stride + left;
    repeats = row === above ? repeats + 1 : 0;
    if (row >= 0 && repeats > 1) {
      pixels.copyWithin(start, start - stride, start - stride + columns.length);
    } else if (row >= 0) {
      for (let i = 0; i < columns.length; i++) {
        if (columns[i] < 0) continue;
        const cell = row * width + columns[i];
        const value = values[cell];
        if (!colors) {
          pixels[start + i] = 0xff000000 | values[3 * cell] | (values[3 * cell + 1] << 8) | (values[3 * cell + 2] << 16);
        } else {
          const edge = outline && (
            (above >= 0 && region[values[above * width + columns[i]]] !== region[value]) ||
            (i > 0 && columns[i - 1] >= 0 && region[values[row * width + columns[i - 1]]] !== region[value]));
          pixels[start + i] = edge ? ink : table[value];
        }
      }
    }
    above = row;
  }
}
