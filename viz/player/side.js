// The panel beside the picture: the sentence, the code, and the followed item's arithmetic.

import { arithmetic, button, el, rich, same, tableRows } from "./dom.js";
import { Judge } from "./judge.js";
import { Predictions } from "./predictions.js";
import { Glossary } from "./glossary.js";

const TABS = { pseudocode: "Pseudo-code", python: "Python", formula: "Formula", result: "Result", about: "About" };
/** @typedef {keyof typeof TABS} Tab */

/** @param {string[][]} rows */
const table = (rows) => el("table", { class: "sm-table" }, ...tableRows(rows));

/** @param {CodeLine} line */
function codeLine({ pieces, labels = [] }) {
  const line = el("div", { "data-labels": labels.join(" ").replaceAll("?", "") }, ...pieces.map(([kind, text]) => kind ? el("span", { class: `sm-${kind}` }, text) : text));
  line.style.setProperty("--indent", String(Math.max(0, line.textContent.search(/\S/))));
  line.normalize();
  if (line.firstChild instanceof Text) line.firstChild.data = line.firstChild.data.trimStart();
  return line;
}

export class Side {
  heading = el("h2", { class: "sm-label" });
  sentence = el("p", { class: "sm-sentence", "aria-live": "polite", "aria-atomic": true });
  working = el("div", { class: "sm-working", tabIndex: 0, role: "group", "aria-label": "Arithmetic" });
  room = el("div", { class: "sm-room", "aria-hidden": true });
  followed = el("span", { class: "sm-followed" });
  intro = el("section", { class: "sm-intro", "aria-label": "The idea" });
  glossary = new Glossary();
  label = "";
  at = 0;
  model = el("div");
  called = el("div", { class: "sm-called", "aria-hidden": true });
  /** @type {Run | null} */ run = null;
  /** @type {Aside["models"]} */ models = null;
  /** @type {unknown[]} */ listed = [];

  /** @param {Send | null} send @param {Send} ask */
  constructor(send, ask) {
    const follow = (/** @type {number | null} */ id) => ask({ type: "follow", id });
    this.ask = ask;
    this.judge = new Judge(follow);
    this.predictions = new Predictions(send);
    const downloads = { csv: "Download the rows with their result", model: "Download the model" };
    this.download = send ? Object.entries(downloads).map(([kind, title]) => button(title, () => send({ type: "export", kind }))) : [];
    const names = /** @type {Tab[]} */ (Object.keys(TABS));
    this.tabs = names.map((name) => button(TABS[name], () => this.open(name), { class: "sm-label" }));
    this.views = Object.fromEntries(names.map((name) =>
      [name, el("div", { class: `sm-view sm-${name}`, tabIndex: 0, role: "group", "aria-label": TABS[name] })]));
    this.code = el("section", { class: "sm-code" }, el("div", { class: "sm-tabs" }, ...this.tabs), ...Object.values(this.views));
    this.number = el("input", { type: "number", placeholder: "no.", onchange: () => follow(Math.round(this.number.valueAsNumber) || null) });
    // On stage, the next key is meant for the player.
    this.number.addEventListener("keydown", (event) => event.key === "Enter" && this.number.closest(".sm-presenting") && this.number.blur());
    this.noun = el("span");
    this.stop = button("×", () => follow(null), { "aria-label": "Stop following", title: "Stop following" });
    const chooser = el("div", { class: "sm-chooser" }, el("label", { class: "sm-label" }, this.noun, this.number), this.followed, this.stop);
    this.follow = el("section", { class: "sm-follow" }, chooser, el("div", { class: "sm-sums" }, this.working, this.room));
    this.open("pseudocode");
  }

  /** @param {Tab} name */
  open(name) {
    const reading = name === "result";
    if (reading !== (this.code.dataset.tab === "result")) this.ask({ type: "model", open: reading });
    this.code.dataset.tab = name;
    if (!reading && this.judge.chosen) this.judge.chosen.click();
    this.tabs.forEach((tab) => (tab.ariaPressed = String(tab.textContent === TABS[name])));
    this.scroll();
  }

  /** The result would give away what is to be predicted. @param {boolean} hidden */
  hideResult(hidden) {
    this.tabs[Object.keys(TABS).indexOf("result")].hidden = hidden;
    if (hidden && this.code.dataset.tab === "result") this.open("pseudocode");
  }

  /** @param {Run} run */
  load(run) {
    this.run = run;
    this.label = "";
    const labels = new Set(run.frames.map((frame) => frame.label));
    // A label ending in ? marks a line that is shown only in runs that reach it.
    const reached = run.pseudocode.filter((line) => line.labels?.every((label) => !label.endsWith("?") || labels.has(label.slice(0, -1))));
    this.views.pseudocode.replaceChildren(...reached.map(codeLine));
    this.views.python.replaceChildren(...run.python.lines.map(codeLine), this.called);
    const { assumes, costs, use } = run.about;
    const about = [["The idea", run.intro], ["Assumes", assumes], ["Costs", costs], ["Use it", use]];
    const paragraph = (/** @type {string[]} */ [lead, text]) => this.glossary.mark(el("p", {}, el("b", {}, `${lead}. `), text));
    this.glossary.load(run.terms);
    this.views.about.replaceChildren(...about.map(paragraph));
    this.intro.replaceChildren(paragraph(about[0]));
    const [scores, ...summaries] = run.results.map(table);
    this.views.result.replaceChildren(...this.download, scores, this.judge.root, this.predictions.root, this.model, ...summaries);
    this.judge.pictured = run.item.noun === "row";
    this.noun.textContent = `Follow ${run.item.noun}`;
    Object.assign(this.number, { min: run.item.first, max: run.item.last });
  }

  /** The Result tab's parts are null until the server knows that they are being read.
   * @param {Aside} aside @param {boolean} heard whether the message is new @param {boolean} follows */
  loadModels({ models, predicted, arrived, theme, digest }, heard, follows) {
    this.judge.follows = follows;
    this.models = models;
    this.judge.load(models?.judged, theme, digest ?? "");
    this.predictions.load(predicted, theme);
    if (arrived && heard) {
      this.open("result");
      requestAnimationFrame(() => (this.views.result.scrollTop = this.predictions.root.offsetTop));
    }
    if (!models && this.code.dataset.tab === "result") this.ask({ type: "model", open: true });
  }

  /** @param {Frame} frame @param {number} at @param {number} skipped */
  show(frame, at, skipped) {
    this.heading.textContent = frame.heading + (skipped > 0 ? ` · ${skipped} step${skipped > 1 ? "s" : ""} skipped` : "");
    this.sentence.replaceChildren(...rich(frame.sentence));
    this.glossary.mark(this.sentence);
    this.intro.hidden = at > 0;
    const changed = frame.label !== this.label;
    Object.assign(this, { at, label: frame.label });
    for (const line of changed ? this.views.pseudocode.children : []) {
      line.classList.toggle("sm-now", line.getAttribute("data-labels")?.split(" ").includes(frame.label));
    }
    this.scroll(changed);
  }

  /** Only what is open is brought up to date: laying out a formula takes milliseconds. */
  scroll(relabelled = true) {
    const formula = this.run?.formulas[this.label];
    const view = this.views[this.code.dataset.tab ?? ""];
    if (formula && relabelled && (view === this.views.formula || this.code.closest("[data-show~=formula]"))) {
      const math = el("div");
      math.innerHTML = formula.math.join(""); // MathML from the lesson's own LaTeX, never from data
      this.views.formula.replaceChildren(math, this.glossary.mark(el("p", {}, formula.text)));
    }
    if (view === this.views.python) this.light();
    if (view === this.views.result) this.list();
  }

  /** Light the lines that this step ran, and bring the one that ended it into view.
   * The functions that it called are repeated underneath, so that their formulas are seen with it. */
  light() {
    const lit = this.run?.python.lit[this.run.python.steps[this.at]];
    const view = this.views.python;
    if (!lit) return;
    const lines = /** @type {HTMLElement[]} */ ([...view.children]);
    lines.forEach((line, row) => line.classList.toggle("sm-now", lit.rows.includes(row)));
    this.called.replaceChildren(...lit.called.map((row) => lines[row].cloneNode(true)));
    const last = lines[lit.last];
    view.scrollTop = last.offsetTop + last.offsetHeight + 8 + this.called.offsetHeight - view.clientHeight;
  }

  /** The model as it stands at this step. */
  list() {
    const tables = this.models?.steps[this.at]?.map((i) => this.models?.tables[i] ?? []) ?? [];
    if (same(tables, this.listed)) return;
    this.listed = tables;
    this.model.replaceChildren(...tables.map(table));
  }

  /** The run's longest arithmetic lies unseen behind each step's, so that the curve below holds still.
   * @param {Theme} theme @param {Working[] | null} workings */
  reserve(theme, workings) {
    const height = (/** @type {Working} */ { lines }) =>
      lines.reduce((sum, line) => sum + 1 + Math.floor((line.name + line.expression + line.result).length / 46), 0);
    const longest = [...(workings ?? [])].sort((a, b) => height(b) - height(a)).slice(0, 3);
    this.room.replaceChildren(...longest.map(({ lines }) => el("div", {}, ...arithmetic(theme, lines))));
  }

  /** @param {Theme} theme @param {number | null} id @param {Working | undefined} working @param {boolean} live */
  explain(theme, id, working, live) {
    this.follow.hidden = !live && !working;
    this.number.disabled = !live;
    this.stop.hidden = id === null || !live;
    if (document.activeElement !== this.number) this.number.value = id === null ? "" : String(id);
    this.followed.textContent = working?.title.replace(`${this.run?.item.noun} ${id}`, "").replace(/^[,:] /, "") ?? "";
    const invitation = el("div", { class: "sm-remark" }, "Click one in the picture, or type its number, to see its arithmetic at every step.");
    this.working.replaceChildren(...(working ? arithmetic(theme, working.lines) : [invitation]));
  }
}
