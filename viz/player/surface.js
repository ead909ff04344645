// The canvas under a chart. Points and fields write pixels directly: at 100,000 points that is
// eight times faster than paths. Segments and areas use the ordinary context.
// Nothing is read back from a canvas: a browser that resists fingerprinting answers with noise.

import { colourOf } from "./dom.js";

/** A colour as a pixel in memory. @param {string} hex */
export function packed(hex) {
  const n = parseInt(hex.slice(1), 16);
  return 0xff000000 | ((n & 0xff) << 16) | (n & 0xff00) | (n >> 16);
}

/** An opaque colour laid over a pixel, whose own colour is already multiplied by its alpha.
 * @param {number} under @param {number} over @param {number} alpha from 0 to 256 */
export function mix(under, over, alpha) {
  const redBlue = Math.imul(under & 0xff00ff, 256 - alpha) + Math.imul(over & 0xff00ff, alpha);
  const greenAlpha = Math.imul((under >>> 8) & 0xff00ff, 256 - alpha) + Math.imul(((over >>> 8) & 0xff) | 0xff0000, alpha);
  return (greenAlpha & 0xff00ff00) | ((redBlue >>> 8) & 0xff00ff);
}

/** The hint keeps a canvas in main memory, where its pixels come from. @param {HTMLCanvasElement} canvas @param {boolean} alpha */
const contextOf = (canvas, alpha) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true, alpha }));

export class Surface {
  canvas = document.createElement("canvas");
  ctx = contextOf(this.canvas, false);
  /** Pixels are written to a clear sheet, which `flush` lays on the canvas. */
  sheet = new ImageData(1, 1);
  carrier = contextOf(document.createElement("canvas"), true);
  /** @type {Edges | null} the part of the sheet that is in use */ used = null;
  ratio = 1;

  /** @param {number} width @param {number} height @param {string} paper */
  begin(width, height, paper) {
    this.ratio = Math.min(devicePixelRatio, 2);
    const [w, h] = [width, height].map((length) => Math.max(1, Math.round(length * this.ratio)));
    if (this.sheet.width !== w || this.sheet.height !== h) {
      this.sheet = new ImageData(w, h);
      for (const canvas of [this.canvas, this.carrier.canvas]) Object.assign(canvas, { width: w, height: h });
      Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    }
    this.ctx.fillStyle = paper;
    this.ctx.fillRect(0, 0, w, h);
  }

  pixels() {
    return new Int32Array(this.sheet.data.buffer);
  }

  /** @param {Edges} part where pixels have been written */
  use(part) {
    if (part.left >= part.right || part.top >= part.bottom) return;
    const { left, top, right, bottom } = this.used ?? part;
    this.used = { left: Math.min(left, part.left), top: Math.min(top, part.top), right: Math.max(right, part.right), bottom: Math.max(bottom, part.bottom) };
  }

  flush() {
    if (!this.used) return;
    const { left, top, right, bottom } = this.used;
    const [pixels, stride] = [this.pixels(), this.sheet.width];
    this.used = null;
    // A canvas takes colours that are not multiplied by their alpha.
    for (let y = top; y < bottom; y++) {
      for (let i = y * stride + left, end = y * stride + right; i < end; i++) {
        const pixel = pixels[i];
        const alpha = pixel >>> 24;
        if (alpha === 0 || alpha === 255) continue;
        const by = 255 / alpha;
        pixels[i] = (alpha << 24) | ((((pixel >> 16) & 255) * by) << 16) | ((((pixel >> 8) & 255) * by) << 8) | ((pixel & 255) * by);
      }
    }
    const part = /** @type {const} */ ([left, top, right - left, bottom - top]);
    this.carrier.putImageData(this.sheet, 0, 0, ...part);
    this.ctx.drawImage(this.carrier.canvas, ...part, ...part);
    pixels.fill(0, top * stride, bottom * stride);
  }

  /** @param {Box} box @param {(ctx: CanvasRenderingContext2D) => void} draw */
  clipped(box, draw) {
    this.flush();
    this.ctx.save();
    this.ctx.beginPath();
    this.ctx.rect(box.left, box.top, box.right - box.left, box.bottom - box.top);
    this.ctx.clip();
    draw(this.ctx);
    this.ctx.restore();
  }
}

/** @param {Surface} surface @param {Mark} mark @param {Box} box @param {Theme} theme */
export function drawSegments(surface, mark, box, theme) {
  const { ends, group } = mark;
  const [first, last] = mark.span ?? [0, ends.length / 4];
  if (first === last) return;
  surface.clipped(box, (ctx) => {
    ctx.lineCap = mark.dashed ? "butt" : "round";
    if (mark.dashed) ctx.setLineDash([5 * surface.ratio, 4 * surface.ratio]);
    let style = "";
    ctx.beginPath();
    for (let i = first; i < last; i++) {
      const colour = group ? colourOf(theme, group[i]) : mark.color;
      const width = typeof mark.width === "number" ? mark.width : mark.width[i];
      // One long path is slow to stroke, so it is cut now and then.
      if (colour + width !== style || i % 64 === 0) {
        ctx.stroke();
        ctx.beginPath();
        style = colour + width;
        ctx.strokeStyle = colour;
        ctx.lineWidth = Math.max(width * surface.ratio, 0.01);
      }
      const grown = i >= mark.growsFrom ? mark.grown : 1;
      const [x, y] = [ends[4 * i], ends[4 * i + 1]];
      const [dx, dy] = [box.sx * (ends[4 * i + 2] - x) * grown, box.sy * (ends[4 * i + 3] - y) * grown];
      const [u, v] = [box.x0 + box.sx * x + dx, box.y0 + box.sy * y + dy];
      ctx.moveTo(box.x0 + box.sx * x, box.y0 + box.sy * y);
      ctx.lineTo(u, v);
      if (!mark.heads || !(dx || dy)) continue;
      const barb = ((4 + 2 * width) * surface.ratio) / Math.hypot(dx, dy);
      for (const side of [0.6, -0.6]) {
        ctx.moveTo(u - barb * (dx + side * dy), v - barb * (dy - side * dx));
        ctx.lineTo(u, v);
      }
    }
    ctx.stroke();
  });
}

/** The squared distance of x, y from the segment between the origin and dx, dy.
 * @param {number} x @param {number} y @param {number} dx @param {number} dy */
export function squaredFrom(x, y, dx, dy) {
  const along = Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy || 1)));
  return (x - along * dx) ** 2 + (y - along * dy) ** 2;
}

/** The nearest segment within reach of a pixel, and its squared distance.
 * @param {Mark} mark @param {Box} box @param {number} px @param {number} py @param {number} reach */
export function nearestSegment({ ends, span }, box, px, py, reach) {
  const [first, last] = span ?? [0, ends.length / 4];
  let [index, least] = [-1, reach ** 2];
  for (let i = first; i < last; i++) {
    const [x, y] = [px - box.x0 - box.sx * ends[4 * i], py - box.y0 - box.sy * ends[4 * i + 1]];
    const [dx, dy] = [box.sx * (ends[4 * i + 2] - ends[4 * i]), box.sy * (ends[4 * i + 3] - ends[4 * i + 1])];
    const squared = squaredFrom(x, y, dx, dy);
    if (squared < least) [index, least] = [i, squared];
  }
  return { index, least };
}

/** @param {Surface} surface @param {Mark} mark @param {Box} box @param {Theme} theme */
export function drawAreas(surface, mark, box, theme) {
  surface.clipped(box, (ctx) => {
    ctx.globalAlpha = mark.opacity;
    mark.polygons.forEach((/** @type {Float64Array} */ corners, /** @type {number} */ j) => {
      ctx.beginPath();
      for (let i = 0; i < corners.length; i += 2) ctx.lineTo(box.x0 + box.sx * corners[i], box.y0 + box.sy * corners[i + 1]);
      ctx.fillStyle = colourOf(theme, mark.groups[j]);
      ctx.fill();
    });
  });
}
