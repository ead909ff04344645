// Hovering over and clicking on a scene's dense marks.

import { el, unescaped } from "./dom.js";
import { cellUnder } from "./field.js";
import { nearestPoint } from "./points.js";
import { nearestSegment } from "./surface.js";

/** @param {number} value @param {number} perPixel */
const readable = (value, perPixel) =>
  String(Number(value.toFixed(Math.min(100, Math.max(2, Math.ceil(-Math.log10(Math.abs(perPixel)))))))).replace("-", "−");

/** @param {Mark} mark */
const isReadable = (mark) => mark.ids || mark.tips || mark.reads;

/** Where to point at each of a mark's items, in its panel's units. @param {Mark} mark */
function* places(mark) {
  const { x, y, ends } = mark;
  if (mark.enlarges) yield [(x[0] + x.at(-1)) / 2, (y[0] + y.at(-1)) / 2];
  if (!(mark.mark === "points" ? isReadable(mark) : mark.reads)) return;
  const [first, last] = mark.span ?? [0, ends ? ends.length / 4 : x.length];
  for (let i = first; i < last; i++) {
    // Not a segment's middle, where those of a network cross.
    yield ends ? [0, 1].map((a) => 0.57 * ends[4 * i + a] + 0.43 * ends[4 * i + 2 + a]) : [x[i], y[i]];
  }
}

export class Pointer {
  tip = el("div", { class: "sm-tip", hidden: true, role: "status" });
  /** @type {(id: number) => string} */ name = String;
  /** @type {Spot | null} what is being hovered over */ at = null;

  /** @param {import("./scene.js").Scene} scene @param {(hit: Hit) => void} onClick */
  constructor(scene, onClick) {
    this.scene = scene;
    this.onClick = onClick;
    const { root, chart } = scene;
    const spot = (/** @type {PointerEvent} */ event) => {
      const { left, top } = root.getBoundingClientRect();
      return { x: event.clientX - left, y: event.clientY - top, touch: event.pointerType === "touch" };
    };
    root.append(this.tip);
    root.addEventListener("pointermove", (event) => this.hover(event.buttons || !chart.contains(event.target) ? null : spot(event)));
    root.addEventListener("pointerleave", () => this.hover(null));
    // Plotly covers the page while the button is down, so the release is heard on the window.
    chart.addEventListener("pointerdown", (/** @type {PointerEvent} */ down) => {
      const pressed = new AbortController();
      const release = (/** @type {PointerEvent} */ up) => {
        pressed.abort();
        const hit = up.type === "pointerup" && Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) < 5 && this.hit(spot(down));
        if (hit) onClick(hit);
      };
      if (down.button === 0) for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) addEventListener(end, release, { signal: pressed.signal, capture: true });
    }, true);
    // Kept from Plotly, these scroll: a swipe unless the viewer has zoomed in, and the wheel where it has more to show.
    root.addEventListener("touchstart", (event) => scene.zoomed || event.stopPropagation(), { capture: true, passive: true });
    root.addEventListener("wheel", (event) => scene.scrolls && !event.ctrlKey && event.stopPropagation(), { capture: true, passive: true });
  }

  /** @param {Spot | null} at */
  hover(at) {
    this.at = at;
    const hit = at && this.hit(at);
    const lines = hit?.lines.length ? hit.lines : at ? this.scene.overlay.read(at) : [];
    const covers = (/** @type {Float64Array} */ edges, value = NaN) => value >= edges[0] && value <= edges[edges.length - 1];
    const magnified = this.scene.dense.findIndex((mark) => mark.enlarges && mark.panel === hit?.panel && covers(mark.x, hit?.x) && covers(mark.y, hit?.y));
    if (magnified !== this.scene.magnified) Object.assign(this.scene, { magnified }).paint();
    this.tip.hidden = !lines.length;
    this.scene.root.classList.toggle("sm-pointing", lines.length > 0);
    if (!at || !lines.length) return;
    if (this.tip.textContent !== lines.join("")) this.tip.replaceChildren(...lines.map((line) => el("div", {}, line)));
    const { width, height } = this.scene.layout;
    this.tip.style.left = `${Math.max(0, Math.min(at.x + 14, width - this.tip.offsetWidth))}px`;
    this.tip.style.top = `${Math.min(at.y + 16, height - this.tip.offsetHeight)}px`;
  }

  /** The picture has changed under a pointer that has not moved. */
  refresh() {
    if (this.at) this.hover(this.at);
  }

  /** A place in view for each point, segment, small map and label that hovering reads. @returns {Generator<Spot>} */
  *spots() {
    yield* this.scene.overlay.abridged;
    for (const mark of this.scene.dense) {
      const box = this.scene.box(mark.panel);
      for (const [across, up] of places(mark)) {
        const [x, y] = [box.x0 + box.sx * across, box.y0 + box.sy * up];
        if (x >= box.left && x <= box.right && y >= box.top && y <= box.bottom) yield { x, y };
      }
    }
  }

  /** @param {Spot} spot @returns {Hit | null} */
  hit({ x: px, y: py, touch }) {
    const { scene } = this;
    if (!scene.chart.layout) return null;
    for (const panel of scene.plots) {
      const box = scene.box(panel);
      if (px < box.left || px > box.right || py < box.top || py > box.bottom) continue;
      const marks = scene.dense.filter((mark) => mark.panel === panel && isReadable(mark));
      const found = this.point(marks, box, px, py, touch ? 22 : 12) ?? this.cell(marks, box, px, py) ?? this.segment(marks, box, px, py);
      return { panel, x: (px - box.x0) / box.sx, y: (py - box.y0) / box.sy, lines: [], ...found };
    }
    return null;
  }

  /** @param {Mark[]} marks @param {Box} box @param {number} px @param {number} py @param {number} reach */
  point(marks, box, px, py, reach) {
    const [best] = marks.filter((mark) => mark.mark === "points")
      .map((mark) => ({ mark, ...nearestPoint(mark, box, px, py, Math.max(reach, mark.radius)) }))
      .filter(({ index }) => index >= 0).sort((a, b) => a.least - b.least);
    if (!best) return null;
    const { mark, index } = best;
    const id = mark.ids?.[index];
    if (mark.tips) return { id, lines: mark.tips[index].split("\n") };
    const where = /** @type {const} */ ([["x", box.sx], ["y", box.sy]]).flatMap(([axis, unit]) => {
      const { title, showticklabels } = this.scene.home[this.scene.axis(axis, mark.panel)];
      return showticklabels && title.text.trim() ? [`${unescaped(title.text)}: ${readable((mark[`true_${axis}`] ?? mark[axis])[index], 1 / unit)}`] : [];
    });
    const group = mark.names?.[mark.group?.[index]];
    return { id, lines: [this.name(id), ...where, ...(group ? [group] : [])] };
  }

  /** @param {Mark[]} marks @param {Box} box @param {number} px @param {number} py */
  segment(marks, box, px, py) {
    const [best] = marks.filter((mark) => mark.reads).reverse() // in a tie, the one on top
      .map((mark) => ({ mark, ...nearestSegment(mark, box, px, py, 5) }))
      .filter(({ index }) => index >= 0).sort((a, b) => a.least - b.least);
    if (!best) return null;
    const [name, values] = best.mark.reads;
    return { lines: [`${name} ${Number(values[best.index].toPrecision(4))}`.replaceAll("-", "−")] };
  }

  /** @param {Mark[]} marks @param {Box} box @param {number} px @param {number} py */
  cell(marks, box, px, py) {
    for (const mark of marks.filter((mark) => mark.mark === "field")) {
      const [row, column] = [cellUnder(mark, box, "y", py), cellUnder(mark, box, "x", px)];
      if (row < 0 || column < 0) continue;
      const lines = [this.name(mark.ids[row])];
      if (mark.scale) {
        const [low, high] = mark.scale;
        const value = low + ((high - low) * mark.values[row * mark.shape[1] + column]) / 255;
        lines.push(`to ${this.name(mark.ids[column])}`, `≈ ${Number(value.toPrecision(2))}`);
      }
      return { id: mark.ids[row], lines };
    }
    return null;
  }
}
