// A small spreadsheet for typing a table. Its first row holds the names, and its last is always empty.

import { button, el } from "./dom.js";
import { Outbox } from "./outbox.js";

/** @typedef {string[][]} Rows */
/** @typedef {{rows: Rows, most: number, heard: string | null}} SheetMessage */

const HINT = "Enter goes down and Tab across. Type in the last row to add one, or paste a block.";
const UNDOS = 100;

const isFilled = (/** @type {string[]} */ row) => row.some(Boolean);
const spelt = (/** @type {Rows} */ rows) => JSON.stringify(rows.filter(isFilled));

export class Sheet {
  /** @type {Rows} */ rows = [];
  /** @type {Rows[]} */ history = [];
  /** The current cell, and the column in which a run of Tabs began: Enter returns to it. */
  row = 1;
  column = 0;
  margin = 0;
  table = el("table", { "aria-label": "Typed table" });
  status = el("span", { role: "status" }, HINT);

  /** @param {SheetMessage} message */
  constructor({ most }) {
    this.most = most;
    const rows = [
      button("Add row", () => this.addRow(), { title: "Below the current one (Ctrl+Enter)" }),
      button("Delete row", () => this.deleteRow(), { title: "Ctrl+Delete" }),
      button("Undo", () => this.undo(), { title: "Ctrl+Z" }),
    ];
    const columns = [button("Add column", () => this.addColumn()), button("Delete column", () => this.deleteColumn())];
    const scroller = el("div", { class: "sm-sheet" }, this.table);
    this.root = el("div", { class: "stepmine-entry" }, scroller, el("div", {}, ...rows), el("div", {}, ...columns), this.status);
    this.outbox = Outbox.of(this.root);
    this.table.addEventListener("focusin", (event) => this.enter(/** @type {HTMLInputElement} */ (event.target)));
    this.table.addEventListener("focusout", () => this.commit());
    this.table.onkeydown = (event) => {
      if (!event.isComposing && this.press(event)) event.preventDefault();
    };
    this.table.onpaste = (event) => this.paste(event);
    // As in a spreadsheet, a click chooses the whole cell, and a second one a place in it.
    this.table.onmousedown = (event) => {
      if (!(event.target instanceof HTMLInputElement) || event.target === document.activeElement) return;
      event.preventDefault();
      event.target.focus();
    };
  }

  /** @param {SheetMessage} message @param {Send} send */
  receive(message, send) {
    if (!this.outbox.receive(message, send) || spelt(message.rows) === spelt(this.rows)) return;
    if (this.rows.length) this.history = [];
    this.show(message.rows);
  }

  get width() {
    return this.rows[0].length;
  }

  cell(row = this.row, column = this.column) {
    return /** @type {HTMLInputElement} */ (this.table.rows[row].cells[column].firstChild);
  }

  /** @param {HTMLInputElement} input */
  enter(input) {
    const cell = /** @type {HTMLTableCellElement} */ (input.parentNode);
    this.mark(/** @type {HTMLTableRowElement} */ (cell.parentNode).rowIndex, cell.cellIndex);
    this.margin = this.column;
    input.select();
  }

  /** Only the current cell is a stop for a Tab from outside. @param {number} row @param {number} column */
  mark(row, column) {
    this.table.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    this.row = Math.max(0, Math.min(row, this.rows.length - 1));
    this.column = Math.max(0, Math.min(column, this.width - 1));
    this.cell().tabIndex = 0;
  }

  /** @param {number} row @param {number} column */
  go(row, column) {
    this.commit();
    this.mark(row, column);
    this.cell().focus();
    this.cell().select();
    return true;
  }

  /** Whether the key was the sheet's. @param {KeyboardEvent} event */
  press({ key, shiftKey, ctrlKey, metaKey }) {
    const { row, column, margin, width } = this;
    const { value, selectionStart, selectionEnd } = this.cell();
    const typing = value !== this.rows[row][column];
    const by = shiftKey ? -1 : 1;
    if (ctrlKey || metaKey) {
      const action = { Enter: this.addRow, Delete: this.deleteRow, z: typing ? undefined : this.undo }[key];
      action?.call(this);
      return Boolean(action);
    }
    switch (key) {
      case "Enter":
        return this.go(row + by, margin);
      case "ArrowDown":
      case "ArrowUp":
        return this.go(row + (key === "ArrowUp" ? -1 : 1), column);
      case "ArrowLeft":
        return !shiftKey && selectionStart === 0 && this.go(row, column - 1);
      case "ArrowRight":
        return !shiftKey && selectionEnd === value.length && this.go(row, column + 1);
      case "F2":
        this.cell().setSelectionRange(value.length, value.length);
        return true;
      case "Escape":
        if (typing) this.cell().value = this.rows[row][column];
        else this.root.querySelector("button")?.focus();
        return !typing || this.go(row, column);
      case "Tab": {
        this.commit();
        const next = row * width + column + by;
        if (next < 0 || next >= this.rows.length * width) return false;
        this.go(Math.floor(next / width), next % width);
        this.margin = Math.min(margin, this.column);
        return true;
      }
    }
    return false;
  }

  commit() {
    const { row, column } = this;
    const value = this.table.rows[row]?.cells[column] && this.cell().value;
    if (value !== undefined && value !== this.rows[row][column]) this.fill([[value]]);
  }

  /** @param {ClipboardEvent} event */
  paste(event) {
    const text = (event.clipboardData?.getData("text/plain") ?? "").replace(/[\r\n]+$/, "");
    if (!/[\t\r\n]/.test(text)) return;
    event.preventDefault();
    if (text.length > this.most) return this.refuse();
    // Spreadsheets copy with tabs. Lines of text are cut only if the whole table is being replaced.
    const separator = ["\t", ...(this.row || this.column ? [] : [";", ","])].find((mark) => text.includes(mark));
    this.fill(text.split(/\r\n?|\n/).map((line) => line.split(separator ?? "\t")));
  }

  /** Writes a block, starting at the current cell. @param {Rows} block */
  fill(block) {
    const { row, column } = this;
    const width = block.reduce((widest, line) => Math.max(widest, column + line.length), this.width);
    const height = Math.max(this.rows.length, row + block.length);
    if (width * height > this.most) return this.refuse();
    this.edit(Array.from({ length: height }, (_, r) =>
      Array.from({ length: width }, (_, c) => block[r - row]?.[c - column]?.trim() ?? this.rows[r]?.[c] ?? "")));
  }

  addRow() {
    this.commit();
    const last = this.rows.length - 1;
    if (this.row < last - 1) this.edit(this.rows.toSpliced(this.row + 1, 0, this.rows[last]));
    this.go(this.row + 1, 0);
  }

  deleteRow() {
    this.commit();
    if (this.row) this.edit(this.rows.toSpliced(this.row, 1));
    this.go(this.row, this.column);
  }

  addColumn() {
    this.edit(this.rows.map((row) => row.toSpliced(this.column + 1, 0, "")));
    this.go(0, this.column + 1);
  }

  deleteColumn() {
    if (this.width > 1) this.edit(this.rows.map((row) => row.toSpliced(this.column, 1)));
    this.go(this.row, this.column);
  }

  undo() {
    const earlier = this.history.pop();
    if (earlier) this.send(earlier);
    this.go(this.row, this.column);
  }

  /** @param {Rows} rows */
  edit([names, ...rows]) {
    const named = [names.map((name, c) => name || `column_${c + 1}`), ...rows];
    if (named.filter(isFilled).join("\n").length > this.most) return this.refuse();
    this.history = [...this.history.slice(-UNDOS), this.rows];
    this.send(named);
  }

  refuse() {
    this.status.textContent = `A typed table holds ${this.most.toLocaleString("en")} characters. Paste a larger one under File.`;
    this.show(this.rows);
  }

  /** @param {Rows} rows */
  send(rows) {
    if (spelt(rows) !== spelt(this.rows)) this.outbox.post({ rows: rows.filter(isFilled) });
    this.status.textContent = HINT;
    this.show(rows);
  }

  /** Cells are reused, so that the one being typed in keeps the focus. @param {Rows} rows */
  show(rows) {
    const filled = rows.slice(0, rows.findLastIndex(isFilled) + 1);
    this.rows = [...filled, rows[0].map(() => "")];
    const { table, width } = this;
    const focused = table.contains(document.activeElement);
    this.rows.forEach((values, r) => {
      const line = table.rows[r] ?? table.insertRow();
      values.forEach((value, c) => {
        if (!line.cells[c]) line.append(el(r ? "td" : "th", {}, el("input", { type: "text", size: 1, tabIndex: -1, spellcheck: false, autocomplete: "off" })));
        const input = this.cell(r, c);
        if (input.value !== value) input.value = value;
        input.ariaLabel = r ? `${rows[0][c]}, row ${r}` : `Name of column ${c + 1}`;
      });
    });
    this.mark(this.row, this.column);
    if (focused) this.cell().focus();
    while (table.rows.length > this.rows.length) table.deleteRow(-1);
    for (const line of table.rows) while (line.cells.length > width) line.deleteCell(-1);
  }
}
