// The Result tab's confusion matrix or residuals. A chosen number shows its arithmetic and its rows.

import { arithmetic, button, el, svg } from "./dom.js";

const LISTED = 24;

/** @param {number} share */
const at = (share) => `${(100 * share).toFixed(2)}%`;

export class Judge {
  root = el("section", { class: "sm-judge" });
  detail = el("div", { class: "sm-detail", role: "status" });
  undrawn = el("div", { class: "sm-remark" });
  digest = "";
  /** @type {Set<number>} the rows to ring */ rows = new Set();
  /** @type {HTMLElement | null} */ chosen = null;
  onChoose = () => {};
  /** Whether the picture's items are rows. In a network's they are units, say. */
  pictured = true;
  follows = true;

  /** @param {(id: number) => void} onFollow */
  constructor(onFollow) {
    this.onFollow = onFollow;
  }

  get follow() {
    return this.pictured && this.follows ? this.onFollow : null;
  }

  /** @param {Judged | null | undefined} judged @param {Theme} theme @param {string} digest the run's */
  load(judged, theme, digest) {
    this.theme = theme;
    if (judged && digest === this.digest) return;
    this.digest = judged ? digest : "";
    this.clear();
    if (!judged) return this.root.replaceChildren();
    const [first, ...others] = judged.sheets.map((sheet) => this.sheet(sheet));
    const plot = judged.plot ? this.plot(judged.plot) : [];
    this.root.replaceChildren(el("h3", {}, judged.title), el("p", { class: "sm-remark" }, judged.hint), first, ...plot, ...others);
  }

  /** @param {JudgedCell[][]} sheet */
  sheet(sheet) {
    const box = el("div", { class: "sm-wide" });
    const cell = (/** @type {JudgedCell} */ one, /** @type {boolean} */ heads) => {
      if (!one.lines.length) return el(heads && one.text ? "th" : "td", heads ? { title: one.text } : {}, one.text);
      const chooser = button(one.text, () => this.choose(one, chooser, box), { "aria-pressed": false });
      chooser.style.setProperty("--shade", `color-mix(in srgb, ${one.shade < 0 ? "#d55e00" : "var(--accent)"} ${one.shade ? 10 + 30 * Math.abs(one.shade) : 0}%, transparent)`);
      return el("td", {}, chooser);
    };
    const rows = sheet.map((row, r) => el("tr", {}, ...row.map((one, c) => cell(one, !(r && c)))));
    box.append(el("table", { class: "sm-table" }, ...rows));
    return box;
  }

  /** @param {ResidualPlot} plot */
  plot({ title, x, y, xTicks, yTicks, zero, rows }) {
    const dots = Array.from(rows, (id, i) => {
      const dot = svg("circle", { cx: at(x[i]), cy: at(1 - y[i]), r: rows.length > 200 ? 2 : 3 }, svg("title", {}, `row ${id}`));
      dot.addEventListener("click", () => this.follow?.(id));
      return dot;
    });
    const picture = svg(
      "svg", { role: "img", "aria-label": "Each row's residual against its prediction" },
      svg("line", { x1: 0, x2: "100%", y1: at(1 - zero), y2: at(1 - zero) }),
      ...xTicks.map(([place, text]) => svg("text", { x: at(place), y: "100%", dy: "1.1em", "text-anchor": "middle" }, text)),
      ...yTicks.map(([place, text]) => svg("text", { x: -4, y: at(1 - place), dy: "0.3em", "text-anchor": "end" }, text)),
      ...dots,
    );
    picture.style.marginLeft = `${Math.max(...yTicks.map(([, text]) => text.length))}ch`;
    const said = `Across: the prediction. Up: true less predicted.${this.follow ? " Click a point to follow its row." : ""}`;
    return [el("h3", {}, title), el("div", { class: "sm-residuals" }, picture), el("p", { class: "sm-remark" }, said)];
  }

  clear() {
    if (this.chosen) this.chosen.ariaPressed = "false";
    this.chosen = null;
    this.rows = new Set();
    this.detail.remove();
  }

  /** A second click lets go. @param {JudgedCell} cell @param {HTMLElement} chooser @param {HTMLElement} box */
  choose({ lines, rows }, chooser, box) {
    const again = chooser === this.chosen;
    this.clear();
    if (!again && this.theme) {
      this.chosen = chooser;
      chooser.ariaPressed = "true";
      this.rows = new Set(this.pictured ? rows : null);
      this.detail.replaceChildren(...arithmetic(this.theme, lines), ...(rows ? [this.listed(rows), this.undrawn] : []));
      this.undrawn.textContent = "";
      box.after(this.detail);
      this.detail.scrollIntoView({ block: "nearest" });
    }
    this.onChoose();
  }

  /** @param {Uint32Array} rows */
  listed(rows) {
    const { follow } = this;
    const some = Array.from(rows.subarray(0, LISTED), (id) => (follow ? button(String(id), () => follow(id), { title: `Follow row ${id}` }) : ` ${id}`));
    const more = rows.length > LISTED ? ` and ${(rows.length - LISTED).toLocaleString("en")} more` : "";
    return el("div", { class: "sm-remark" }, follow ? "Follow a row:" : "Rows:", ...some, more);
  }

  /** What points out the chosen rows among a frame's marks. @param {Mark[]} marks @returns {Mark[]} */
  marks(marks) {
    const { rows } = this;
    if (!rows.size) return [];
    const drawn = new Set();
    const found = marks.flatMap(/** @returns {Mark[]} */ ({ mark, panel, ids, x, y, radius, span, rows: listed }) => {
      if (mark === "table") {
        const own = listed.map((/** @type {Mark} */ row) => row.id).filter((/** @type {number} */ id) => rows.has(id));
        for (const id of own) drawn.add(id);
        return own.length ? [{ mark: "highlight", ids: own, panel }] : [];
      }
      if (mark !== "points" || !ids) return [];
      const places = [...ids.keys()].slice(...(span ?? [])).filter((i) => rows.has(ids[i]));
      for (const i of places) drawn.add(ids[i]);
      const [across, up] = [x, y].map((values) => Float64Array.from(places, (i) => values[i]));
      return [{ mark, panel, x: across, y: up, radius: 1.3 * radius + 3.5, hollow: true, color: this.theme?.ink }];
    });
    const absent = rows.size - drawn.size;
    this.undrawn.textContent = absent ? `Not in the picture at this step: ${absent.toLocaleString("en")} of them.` : "";
    return found;
  }
}
