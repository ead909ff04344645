// How wide text is, measured once.

const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
/** @type {Map<string, number>} */
const widths = new Map();
document.fonts.addEventListener("loadingdone", () => widths.clear());

/** @param {string} text @param {string} font as in CSS */
export function widthOf(text, font) {
  const key = `${font}\n${text}`;
  let width = widths.get(key);
  if (width === undefined) {
    if (widths.size > 50000) widths.clear();
    context.font = font;
    widths.set(key, (width = context.measureText(text).width));
  }
  return width;
}

/** In lines that break after a space or an underscore. A longer word has a line to itself.
 * @param {string} text @param {number} width @param {string} font */
export function wrapped(text, width, font) {
  if (widthOf(text, font) <= width) return [text];
  /** @type {string[]} */
  const lines = [];
  for (const word of text.split(/(?<=[ _])/)) {
    if (lines.length && widthOf((lines.at(-1) + word).trimEnd(), font) <= width) lines[lines.length - 1] += word;
    else lines.push(word);
  }
  return lines.map((line) => line.trimEnd());
}
