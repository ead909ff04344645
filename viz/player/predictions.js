// The Result tab's predicted rows, a page at a time. The server works out a clicked row's arithmetic.

import { arithmetic, button, el, tableRows } from "./dom.js";

export class Predictions {
  root = el("section", { class: "sm-predictions" });
  shown = "";
  onPick = () => {};

  /** @param {Send | null} send */
  constructor(send) {
    this.send = send;
  }

  /** @param {Predicted[] | null | undefined} lists @param {Theme} theme */
  load(lists, theme) {
    const shown = JSON.stringify([lists, theme.ink]);
    if (shown === this.shown) return;
    this.shown = shown;
    const focused = this.root.querySelector(":focus")?.getAttribute("data-key");
    this.root.replaceChildren(...(lists ?? []).flatMap((list) => this.list(list, theme)));
    if (focused) /** @type {HTMLElement | null} */ (this.root.querySelector(`[data-key="${focused}"]`))?.focus({ preventScroll: true });
  }

  /** @param {Predicted} list @param {Theme} theme */
  list({ source, title, notes, problem, rows, first, total, page, picked, lines }, theme) {
    const said = [el("h3", {}, title), ...notes.map((note) => el("p", { class: "sm-remark" }, note))];
    if (problem) return [...said, el("p", { class: "sm-problem", role: "alert" }, problem)];
    if (!total) return said;
    const table = tableRows(rows);
    table.slice(1).forEach((row, i) => {
      const place = first + i;
      const pick = () => {
        this.onPick();
        this.send?.({ type: "predicted", source, picked: place === picked ? null : place });
      };
      row.firstElementChild?.replaceChildren(el("button", { type: "button", "aria-pressed": place === picked, "data-key": `${source} ${place}` }, rows[i + 1][0]));
      row.addEventListener("click", pick);
    });
    // The arithmetic goes between two tables, so that it does not scroll sideways with the columns.
    const cut = picked !== null && picked >= first && picked < first + page ? picked - first + 2 : table.length;
    const wide = (/** @type {Node[]} */ some) => el("div", { class: "sm-wide" }, el("table", { class: "sm-table" }, ...some));
    const detail = cut <= table.length && lines.length ? [el("div", { class: "sm-detail" }, ...arithmetic(theme, lines))] : [];
    const rest = cut < table.length ? [wide([table[0].cloneNode(true), ...table.slice(cut)])] : [];

    const turn = (/** @type {number} */ to) => this.send?.({ type: "predicted", source, first: to });
    const pages = total <= page ? [] : [
      button("Earlier", () => turn(first - page), { disabled: !first, "data-key": `${source} earlier` }),
      button("Later", () => turn(first + page), { disabled: first + page >= total, "data-key": `${source} later` }),
      `${(first + 1).toLocaleString("en")} to ${(first + rows.length - 1).toLocaleString("en")} of ${total.toLocaleString("en")}`,
    ];
    const download = button("Download them with their predictions", () => this.send?.({ type: "export", kind: source === "file" ? "predictions" : "csv" }));
    return [...said, wide(table.slice(0, cut)), ...detail, ...rest, el("div", { class: "sm-pages" }, ...pages, download)];
  }
}
