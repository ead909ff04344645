// The points mark: each shape is worked out once, then stamped into the pixels.

import { colourOf } from "./dom.js";
import { mix, packed, squaredFrom } from "./surface.js";

/** A stamp's pixels as runs of dx, dy and alpha. @typedef {{reach: number, cells: Int32Array}} Stamp */
/** @type {Map<string, Stamp>} */
const stamps = new Map();

/** How far a point lies outside a shape; negative inside it.
 * @param {number[]} corners x and y in turn, or none for a circle @param {number} x @param {number} y */
function outside(corners, x, y) {
  if (!corners.length) return Math.hypot(x, y) - 1;
  let [least, sign] = [Infinity, 1];
  for (let i = 0; i < corners.length; i += 2) {
    const j = (i + 2) % corners.length;
    const [u, v, dx, dy] = [x - corners[i], y - corners[i + 1], corners[j] - corners[i], corners[j + 1] - corners[i + 1]];
    least = Math.min(least, squaredFrom(u, v, dx, dy));
    if (y < corners[i + 1] !== y < corners[j + 1] && u < (v * dx) / dy) sign = -sign; // a ray to the right crosses this side
  }
  return sign * Math.sqrt(least);
}

/** @param {number[]} corners @param {number} radius @param {number} line width, or 0 to fill @returns {Stamp} */
function stampOf(corners, radius, line) {
  const key = `${radius} ${line} ${corners}`;
  const known = stamps.get(key);
  if (known) return known;
  const reach = Math.ceil(radius * 1.3 + line);
  const cells = [];
  for (let dy = -reach; dy <= reach; dy++) {
    for (let dx = -reach; dx <= reach; dx++) {
      const away = radius * outside(corners, dx / radius, dy / radius);
      const covered = Math.min(line || 1, 1, 0.5 - (line ? Math.abs(away) - line / 2 : away));
      if (covered > 0.08) cells.push(dx, dy, Math.round(256 * covered));
    }
  }
  if (stamps.size > 5000) stamps.clear();
  const stamp = { reach, cells: Int32Array.from(cells) };
  stamps.set(key, stamp);
  return stamp;
}

/**
 * One layer of some points.
 * @param {import("./surface.js").Surface} surface @param {Mark} mark @param {Box} box @param {Theme} theme
 * @param {{line: number, opacity: number, colour?: string, only?: Uint32Array}} layer
 */
function stampAll(surface, mark, box, theme, { line, opacity, colour, only }) {
  const { x, y, group, size } = mark;
  const { left, right, top, bottom, x0, sx, y0, sy } = box;
  const pixels = surface.pixels();
  const stride = surface.canvas.width;
  const n = x.length;
  const rgb = colour ? undefined : mark.rgb;
  const colours = Int32Array.from({ length: 256 }, (_, g) => packed(colour ?? mark.color ?? colourOf(theme, g)));
  /** @type {(Stamp | undefined)[]} by size and shape */
  const found = new Array(256 * 8);
  const [first, last] = only ? [0, only.length] : (mark.span ?? [0, n]);
  let [west, east, north, south] = [right, left, bottom, top];

  for (let at = first; at < last; at++) {
    const i = only ? only[at] : at;
    const g = group ? group[i] : 255;
    const s = size ? size[i] | 0 : 32;
    const shape = g === 255 ? 0 : g % theme.corners.length;
    const { reach, cells } = (found[s * 8 + shape] ??= stampOf(
      theme.corners[shape], Math.max(Math.round((mark.radius * surface.ratio * s) / 8) / 4, 0.75), line * surface.ratio,
    ));
    const fx = x0 + sx * x[i];
    const fy = y0 + sy * y[i];
    if (!(fx > left - reach && fx < right + reach && fy > top - reach && fy < bottom + reach)) continue;
    const px = fx | 0;
    const py = fy | 0;
    west = Math.min(west, px - reach);
    east = Math.max(east, px + reach + 1);
    north = Math.min(north, py - reach);
    south = Math.max(south, py + reach + 1);
    const ink = rgb ? rgb[i] | (rgb[n + i] << 8) | (rgb[2 * n + i] << 16) : colours[g];
    const inside = px - reach >= left && px + reach < right && py - reach >= top && py + reach < bottom;
    for (let c = 0; c < cells.length; c += 3) {
      const u = px + cells[c];
      const v = py + cells[c + 1];
      if (inside || (u >= left && u < right && v >= top && v < bottom)) {
        pixels[v * stride + u] = mix(pixels[v * stride + u], ink, (cells[c + 2] * opacity) >> 8);
      }
    }
  }
  surface.use({ left: Math.max(left, west), right: Math.min(right, east), top: Math.max(top, north), bottom: Math.min(bottom, south) });
}

/** @param {import("./surface.js").Surface} surface @param {Mark} mark @param {Box} box @param {Theme} theme */
export function drawPoints(surface, mark, box, theme) {
  const line = Math.min(1.8, mark.radius / 2.8);
  const tiny = mark.radius < 1.5; // too small for an outline
  if (mark.hollow) return stampAll(surface, mark, box, theme, tiny ? { line: 0, opacity: 110 } : { line, opacity: 256 });
  stampAll(surface, mark, box, theme, { line: 0, opacity: 210 });
  if (mark.ringed?.length) {
    const only = mark.ringed;
    if (!tiny) stampAll(surface, mark, box, theme, { line: 0, opacity: 256, only });
    stampAll(surface, mark, box, theme, { line: tiny ? 0 : line, opacity: tiny ? 120 : 256, colour: theme.ink, only });
  }
}

/** The nearest point within reach of a pixel, and its squared distance.
 * @param {Mark} mark @param {Box} box @param {number} px @param {number} py @param {number} reach */
export function nearestPoint(mark, box, px, py, reach) {
  const [first, last] = mark.span ?? [0, mark.x.length];
  let [index, least] = [-1, reach ** 2];
  for (let i = first; i < last; i++) {
    const squared = (box.x0 + box.sx * mark.x[i] - px) ** 2 + (box.y0 + box.sy * mark.y[i] - py) ** 2;
    if (squared < least) [index, least] = [i, squared];
  }
  return { index, least };
}
