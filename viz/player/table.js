// The tables of one panel, as HTML over the chart. viz/table.py describes them.

import { colourOf, el, same, swatch } from "./dom.js";

/** Rows are made this many at a time, as scrolling nears them. */
const BATCH = 32;
/** A wide table's text shrinks to this many pixels, and a short table stretches by this much. */
const SMALLEST = 11.5, STRETCH = 1.4;
/** @type {Record<string, string>} */
const ALIGN = { l: "left", c: "center", r: "right" };

/** @type {WeakMap<object, string>} */
const keys = new WeakMap();
/** Alike for rows that look alike. @param {object} row */
const keyOf = (row) => keys.get(row) ?? keys.set(row, JSON.stringify(row)).get(row);

/** A colour thinned with the paper's. It is opaque, since columns scroll under the first.
 * @param {Theme} theme @param {string} colour @param {number} share */
function thinned(theme, colour, share) {
  const part = (/** @type {string} */ hex, /** @type {number} */ at) => parseInt(hex.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round(share * part(colour, at) + (1 - share) * part(theme.paper, at)))})`;
}

/** @param {Theme} theme @param {number} group @param {number} share */
const tinted = (theme, group, share) => thinned(theme, colourOf(theme, group), share);

/** @param {Mark} row */
const acts = (row) => row.id !== undefined || row.option !== undefined || Boolean(row.move);

/** A name may wrap after an underscore. @param {string} text */
const breakable = (text) => text.split(/(?<=_)/).flatMap((part, i) => (i ? [el("wbr"), part] : [part]));

/** @param {(Mark | string)[]} cells @param {"th" | "td"} tag @param {string} align @param {Theme} theme */
function cellsOf(cells, tag, align, theme) {
  const barred = cells.filter((cell) => typeof cell !== "string" && (cell.bar !== undefined || cell.parts)).length;
  let column = 0;
  return cells.map((given) => {
    const cell = typeof given === "string" ? { text: given } : given;
    const { text = "", group, tint, depth = 0.4, bar, parts = [], above, below, span = 1 } = cell;
    const node = el(tag, { colSpan: span, class: `${cell.strong ? "sm-strong" : ""} ${cell.muted ? "sm-muted" : ""}` });
    node.style.textAlign = ALIGN[align[Math.min(column, align.length - 1)]];
    column += span;
    if (cell.tip) node.title = cell.tip;
    const colour = (/** @type {number} */ own) => tinted(theme, own, 0.05 + 0.65 * depth);
    if (tint !== undefined && bar === undefined) node.style.background = colour(tint);
    /** @type {number[][]} */
    const pieces = bar === undefined ? parts.map((/** @type {number} */ share, /** @type {number} */ g) => [share, g]) : [[bar, tint ?? -1]];
    const bars = pieces.filter(([share]) => share > 0).map(([share, g]) => el("i", { style: `width: ${100 * share}%; background: ${colour(g)}` }));
    if (pieces.length) node.style.width = `${Math.min(10, 14 / barred)}em`;
    // A word joiner alone does not keep a marker on its word's line.
    const marker = group === undefined ? [] : [el("span", { style: "white-space: nowrap" }, swatch(theme, group, cell.hollow ? "hollow" : "point"), "\u2060")];
    const words = [...marker, ...breakable(text)];
    node.append(
      ...(above ? [el("small", {}, above)] : []),
      ...(pieces.length ? [el("div", { class: "sm-barred" }, el("span", { class: "sm-bars" }, ...bars), ...words)] : words),
      ...(below ? [el("small", {}, below)] : []));
    return node;
  });
}

/** Makes a node like another by changing only what differs, since styling new elements is most of a step's cost.
 * @param {ChildNode} old @param {ChildNode} fresh */
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old instanceof Text && fresh instanceof Text) return void (old.data = fresh.data);
  if (!(old instanceof Element && fresh instanceof Element) || !old.cloneNode().isEqualNode(fresh.cloneNode()) || old.childNodes.length !== fresh.childNodes.length) return old.replaceWith(fresh);
  [...fresh.childNodes].forEach((child, i) => patch(old.childNodes[i], child));
}

export class Table {
  scroller = el("div", { class: "sm-rows", tabIndex: 0, role: "group", "aria-label": "Table. The up and down arrows choose a row, and Enter clicks it" });
  tip = el("div", { class: "sm-tip", hidden: true, role: "status" });
  root = el("div", { class: "sm-tabular" }, this.scroller, this.tip);
  /** @type {Mark[]} */ tables = [];
  /** @type {Mark[]} */ highlights = [];
  /** @type {Mark[]} of all the tables, in order */ rows = [];
  /** @type {HTMLTableRowElement[]} for the first of them */ nodes = [];
  /** @type {Element[]} */ lit = [];
  /** @type {WeakMap<Element, string>} what each element was last made from */ made = new WeakMap();
  count = BATCH;
  sought = "";
  fitted = "";

  /** @param {Theme} theme @param {(row: Mark) => void} onChoose */
  constructor(theme, onChoose) {
    this.theme = theme;
    const { scroller } = this;
    const indexOf = (/** @type {Event} */ { target }) => this.nodes.findIndex((node) => node.contains(/** @type {Node} */ (target)));
    const choose = (/** @type {Event} */ event) => acts(this.rows[indexOf(event)] ?? {}) && onChoose(this.rows[indexOf(event)]);
    this.root.style.setProperty("--lit", thinned(theme, theme.accent, 0.19));
    scroller.addEventListener("click", choose);
    // Dragging from one row to another that moves a handle is no click on either.
    let pressed = -1;
    scroller.addEventListener("mousedown", (event) => {
      pressed = indexOf(event);
      if (this.rows[pressed]?.move) event.preventDefault();
    });
    scroller.addEventListener("mouseup", (event) => {
      if (pressed !== indexOf(event) && this.rows[pressed]?.move && this.rows[indexOf(event)]?.move) choose(event);
      pressed = -1;
    });
    scroller.addEventListener("scroll", () => scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight && this.reach(this.count));
    scroller.addEventListener("focusout", () => (this.tip.hidden = true));
    scroller.addEventListener("keydown", (event) => {
      const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (by) this.focus(indexOf(event) + by);
      else if (event.key === "Enter") choose(event);
      else return;
      event.preventDefault();
    });
  }

  /** @param {number} to */
  focus(to) {
    const index = Math.max(0, Math.min(to, this.rows.length - 1));
    this.reach(index);
    if (!this.nodes[index]) return;
    this.nodes[index].focus({ preventScroll: true });
    this.scrollTo(this.nodes[index]);
    const { tip = "" } = this.rows[index];
    this.tip.replaceChildren(...tip.split("\n").map((/** @type {string} */ line) => el("div", {}, line)));
    this.tip.hidden = !tip;
  }

  /** Makes the rows up to this one. @param {number} index */
  reach(index) {
    if (index < this.count || this.count >= this.rows.length) return;
    this.count = index + BATCH;
    this.fill();
    this.light();
  }

  /** @param {Rect} rect @param {number} em */
  place({ left, top, width, height }, em) {
    Object.assign(this.root.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px`, fontSize: `${Math.max(1.08 * em, 12.5)}px` });
    this.sought = this.fitted = "";
  }

  /** Sizes the tables to their panel. Measuring is slow, so only when the heads or the number of rows change. */
  fit() {
    const { scroller, tables } = this;
    const shape = JSON.stringify(tables.map(({ head, rows }) => [head, Math.min(rows.length, BATCH)]));
    const [first] = scroller.querySelectorAll("table");
    if (!first || shape === this.fitted) return;
    this.fitted = shape;
    scroller.style.fontSize = first.style.height = "";
    const share = scroller.clientWidth / scroller.scrollWidth;
    if (share < 1) scroller.style.fontSize = `max(${SMALLEST}px, ${0.99 * share}em)`;
    const room = scroller.clientHeight - (first.caption?.offsetHeight ?? 0) - 1;
    if (tables.length === 1) first.style.height = `${Math.min(room, STRETCH * first.offsetHeight)}px`;
  }

  /** @param {Mark[]} tables @param {Mark[]} highlights */
  show(tables, highlights) {
    const changed = !same(tables, this.tables);
    if (!changed && same(highlights, this.highlights) && this.sought) return;
    // A table with other columns is another table, to be read from its top.
    if (tables[0]?.head.length !== this.tables[0]?.head.length) this.scroller.scroll(0, 0);
    Object.assign(this, { tables, highlights });
    this.root.hidden = !tables.length;
    if (changed) {
      this.rows = tables.flatMap((table) => table.rows);
      this.fill();
    }
    this.fit();
    const [first] = this.light();
    // The viewer may scroll away from a highlight until it moves.
    const sought = JSON.stringify(first ?? null);
    if (first && sought !== this.sought) {
      this.reach(first[0] + 1);
      this.scrollTo(this.nodes[first[0]].cells[first[1]] ?? this.nodes[first[0]], first.length > 1);
    }
    this.sought = sought;
  }

  /** Changes an element only if it was made from something else. @param {Element} node @param {string} key @param {() => void} make */
  renew(node, key, make) {
    if (this.made.get(node) !== key) make();
    this.made.set(node, key);
  }

  fill() {
    const { scroller, theme } = this;
    while (scroller.children.length > this.tables.length) scroller.lastChild?.remove();
    this.nodes = [];
    this.tables.forEach(({ head, rows, caption, align }, t) => {
      const table = /** @type {HTMLTableElement} */ (scroller.children[t] ?? scroller.appendChild(el("table", {}, el("tbody"))));
      this.renew(table, JSON.stringify([head, caption, align]), () => {
        Object.assign(table.createCaption(), { textContent: caption, hidden: !caption });
        table.createTHead().replaceChildren(...(head.length ? [el("tr", {}, ...cellsOf(head, "th", align, theme))] : []));
      });
      const [body] = table.tBodies;
      /** @type {Mark[]} */
      const shown = rows.slice(0, Math.max(this.count - this.nodes.length, 0));
      while (body.rows.length > shown.length) body.deleteRow(-1);
      shown.forEach((row, r) => {
        const node = body.rows[r] ?? body.appendChild(el("tr", { tabIndex: -1 }));
        this.nodes.push(node);
        this.renew(node, align + keyOf(row), () => {
          node.className = `${acts(row) ? "sm-acts" : ""} ${row.rule ? "sm-ruled" : ""} ${row.strong ? "sm-strong" : ""}`;
          node.title = row.tip ?? "";
          node.style.setProperty("--row", row.tint === undefined ? theme.paper : tinted(theme, row.tint, 0.18));
          const fresh = cellsOf(row.cells, "td", align, theme);
          while (node.cells.length > fresh.length) node.deleteCell(-1);
          fresh.forEach((cell, c) => (node.cells[c] ? patch(node.cells[c], cell) : node.append(cell)));
        });
      });
    });
  }

  /** @returns {number[][]} the row, or the row and cell, of each highlight; those that a step names come first */
  light() {
    const ids = this.highlights.flatMap((mark) => mark.ids ?? []);
    const places = [
      ...this.highlights.flatMap(({ rows = [], cells = [] }) => [...cells, ...rows.map((/** @type {number} */ row) => [row])]),
      ...(ids.length ? this.rows.flatMap((row, r) => (ids.includes(row.id) ? [[r]] : [])) : []),
    ].filter(([row]) => this.rows[row]);
    const lit = places.map(([row, cell]) => (cell === undefined ? this.nodes[row] : this.nodes[row]?.cells[cell])).filter(Boolean);
    for (const node of this.lit) if (!lit.includes(/** @type {any} */ (node))) node.ariaCurrent = null;
    for (const node of lit) node.ariaCurrent ??= "true";
    this.lit = lit;
    return places;
  }

  /** Not scrollIntoView, which would move the page too. @param {Element} node @param {boolean} across */
  scrollTo(node, across = false) {
    const { scroller } = this;
    const [view, own] = [scroller, node].map((part) => part.getBoundingClientRect());
    const head = node.closest("table")?.tHead?.offsetHeight ?? 0;
    scroller.scrollTop += Math.min(own.top - view.top - head, Math.max(0, own.bottom - view.top - scroller.clientHeight));
    const held = node.previousElementSibling ? node.parentElement?.firstElementChild?.clientWidth ?? 0 : 0;
    if (across) scroller.scrollLeft += Math.min(own.left - view.left - held, Math.max(0, own.right - view.left - scroller.clientWidth));
  }
}
