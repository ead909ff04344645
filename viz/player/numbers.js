// Numbers as a viewer types and reads them.

const DECIMAL = String.raw`(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?`;
const NUMBER = new RegExp(String.raw`^([+-]?) ?(?:(\d+) (?=\d+ ?/))?(${DECIMAL})(?: ?/ ?(-?${DECIMAL}))?$`, "i");
const GROUPED = /^[+-]?[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?$/;

/** What a text can mean: nothing if it is no number, and two things if it is like "1,152".
 * @param {string} text @param {boolean} percent whether the number asked for is a percentage */
export function readings(text, percent) {
  // NFKC spells ½ as 1⁄2, and every kind of space as a plain one.
  const plain = text.replace(/(?<=\d)(?=[¼-¾⅐-⅞])/, " ").replace(/[²³¹⁰-⁹]/, "^").normalize("NFKC")
    .replace(/[−–]/g, "-").replace("⁄", "/").replace(/\s+/g, " ").trim();
  const bare = plain.replace(/ ?%$/, "");
  const value = (/** @type {string} */ digits) => Number(digits.replace(",", "."));
  const [, sign, whole = "0", above = "NaN", below = "1"] = NUMBER.exec(bare) ?? [];
  const found = [(sign === "-" ? -1 : 1) * (value(whole) + value(above) / value(below))];
  if (GROUPED.test(bare)) found.push(Number(bare.replace(/[, ]/g, "")));
  return found.filter(Number.isFinite).map((number) => (bare === plain || percent ? number : number / 100));
}

/** To two figures, never rounded up: whatever lies within the result lies within `tolerance`.
 * @param {number} tolerance above 0 */
export function atMost(tolerance) {
  const unit = 10 ** (Math.floor(Math.log10(tolerance)) - 1);
  return String(Number((Math.floor(tolerance / unit + 1e-9) * unit).toPrecision(2))).replace("-", "−");
}
