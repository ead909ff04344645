// Finding room for a picture's text. Each label takes its fullest form that lies inside the picture
// and on no other text. One that has no such form gives way, until zooming makes room.

import { unescaped } from "./dom.js";
import { widthOf, wrapped } from "./ruler.js";

export const LEADING = 1.2;
const SMALLEST = 10; // pixels: crowded text shrinks to this before any of it gives way
const AROUND = 11; // ems: a longer name among the points would hide too many
const FEW = 20;
const CORNERS = ["top right", "bottom right", "top left", "bottom left"];
/** How much of a label lies before its point. @type {Record<string, number>} */
const BEFORE = { top: 1, left: 1, middle: 0.5, center: 0.5, bottom: 0, right: 0 };

/** A trace gives a style once for all its points, or as a list. @param {any} value @param {number} i */
export const nth = (value, i) => (Array.isArray(value) ? value[i] : value);

/** @param {Edges} a @param {Edges} b */
const touch = (a, b) => a.left < b.right + 1 && b.left < a.right + 1 && a.top < b.bottom && b.top < a.bottom;

/** @param {Edges} rect @param {Spot} spot @param {number} margin */
export const holds = ({ left, right, top, bottom }, { x, y }, margin) =>
  x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;

/** The ways to write label i that fit its room, fullest first.
 * @param {Mark} trace @param {number} i @param {Spot} at @param {Setting} setting @returns {Form[]} */
function formsOf({ text, textfont, textposition = "middle center", meta = {} }, i, at, { bounds, room, family, shrink, turned }) {
  const size = nth(textfont.size, i);
  const em = Math.max(Math.round(size * shrink), Math.min(size, SMALLEST));
  const font = `${textfont.weight ?? 400} ${em}px ${family}`;
  const [padX, padY] = meta.fillcolor ? [0.35 * em, 0.17 * em] : [0, 0];
  const gap = meta.standoff ?? 0;
  /** @type {string[]} */
  const spellings = [unescaped(text[i].replaceAll("<br>", "\n")), ...(meta.shorter?.[i] ?? [])];
  /** @type {string[]} */
  const positions = meta.around ? CORNERS : [nth(textposition, i)];
  return spellings.flatMap((words, rung) => positions.flatMap((position) => {
    const [up, back] = position.split(" ").map((side) => BEFORE[side]);
    // A name is shortened rather than pushed over the point that it stands beside.
    const beside = spellings.length > 1 && back !== 0.5 ? (back ? at.x - bounds.left : bounds.right - at.x) - gap : Infinity;
    const above = up ? at.y - bounds.top : bounds.bottom - at.y;
    const most = (turned ? Math.min(room.up, above) - gap : Math.min(room.across - 3, meta.around ? AROUND * em : beside, bounds.right - bounds.left)) - 2 * padX;
    const given = words.split("\n");
    const lines = turned ? [given.join(" ")] : given.flatMap((line) => wrapped(line, most, font));
    const length = Math.max(...lines.map((line) => widthOf(line, font)));
    const depth = em * (1 + LEADING * (lines.length - 1)) + 2 * padY;
    if (length > most || (lines.length > given.length && depth > room.up - gap)) return [];
    const [width, height] = turned ? [depth, length + 2 * padX] : [length + 2 * padX, depth];
    const left = Math.max(bounds.left, Math.min(at.x - back * width + (1 - 2 * back) * gap, bounds.right - width));
    const top = Math.max(bounds.top, Math.min(at.y - up * height + (1 - 2 * up) * gap, bounds.bottom - height));
    if (top + height > bounds.bottom + 1) return [];
    return { left, top, right: left + width, bottom: top + height, lines, em, turned, align: back, padX, short: rung ? words : "" };
  }));
}

/** The forms that cover no point but the label's own. @param {Label} label @param {Spot[]} points */
function uncovering({ x, y, forms }, points) {
  const others = points.filter((point) => Math.abs(point.y - y) < 60 && Math.hypot(point.x - x, point.y - y) > 0.5);
  return forms.filter((form) => others.every((point) => !holds(form, point, 3)));
}

/** @param {Mark} places @param {Box} box */
const spotsOf = ({ x, y }, box) => Array.from(x, (across, i) => ({ i, x: box.x0 + box.sx * across, y: box.y0 + box.sy * y[i] }));

/** The labels of a trace whose points are in view, all in one size and direction.
 * @param {Mark} trace @param {Box} box @param {Edges} bounds @param {string} family @returns {Label[]} */
export function labelsOf(trace, box, bounds, family) {
  const { room: [across, up] = [0, 0], shorter, around, nodes } = trace.meta ?? {};
  const room = { across: Math.abs(across * box.sx) || Infinity, up: Math.abs(up * box.sy) || (across || shorter ? 0 : Infinity) };
  const seen = spotsOf(trace, box).filter((at) => trace.text[at.i] && holds(box, at, 2));
  /** @param {number} shrink @param {boolean} turned */
  const set = (shrink, turned) => seen.map((at) => ({
    ...at,
    whole: unescaped(trace.text[at.i].replaceAll("<br>", "\n")).trim(),
    forms: formsOf(trace, at.i, at, { bounds, room, family, shrink, turned }),
  }));
  if (trace.marker) return set(1, false);
  if (nodes) {
    const points = spotsOf(nodes, box);
    return set(1, false).map((label) => ({ ...label, forms: uncovering(label, points), modest: true }));
  }
  // A name among points keeps clear of the others. Only if they are few may it cover one instead.
  if (around) {
    return set(1, false).map((label) => {
      const full = uncovering({ ...label, forms: label.forms.slice(0, 2 * CORNERS.length) }, seen);
      return { ...label, forms: seen.length > FEW ? full : [...full, ...label.forms] };
    });
  }
  /** @param {Label[]} labels */
  const clear = (labels) => labels.every(({ forms: [form] }, n) =>
    form && !form.short && labels.slice(0, n).every((other) => !touch(form, other.forms[0])));
  for (const shrink of [1, 0.85]) {
    const labels = set(shrink, false);
    if (clear(labels)) return labels;
  }
  return set(0.75, room.up > room.across && /^(top|bottom) center/.test(trace.textposition));
}

/** The form that each label gets, if any. The first are served first, but modest labels start with
 * their shortest forms and then grow in turns.
 * @param {Label[]} labels @param {Edges[]} taken what other text there is */
export function placed(labels, taken) {
  /** @type {Map<Label, Form | undefined>} */
  const chosen = new Map();
  const rects = [...taken];
  /** @type {Map<string, string>} what each text that is shown stands for */
  const read = new Map(labels.map(({ whole }) => [whole, whole]));
  /** @param {Label} label @param {Form[]} forms */
  function choose(label, forms) {
    const [{ whole }, own] = [label, chosen.get(label)];
    const form = forms.find((form) => (read.get(form.short) ?? whole) === whole && rects.every((rect) => rect === own || !touch(form, rect)));
    if (form) rects[own ? rects.indexOf(own) : rects.length] = form;
    if (form?.short) read.set(form.short, whole);
    chosen.set(label, form ?? own);
    return form;
  }
  for (const label of labels) choose(label, label.modest ? label.forms.toReversed() : label.forms);
  const fuller = (/** @type {Label} */ label) => label.forms.slice(0, label.forms.findIndex((form) => form === chosen.get(label))).reverse();
  let growing = labels.filter((label) => label.modest && chosen.get(label));
  while (growing.length) growing = growing.filter((label) => choose(label, fuller(label)));
  return chosen;
}
