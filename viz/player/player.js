// The player. Python has recorded the run and described every frame; this only shows them.

import { Curve } from "./curve.js";
import { el, tableRows } from "./dom.js";
import { Fit } from "./fit.js";
import { listen } from "./keys.js";
import { unpack } from "./message.js";
import { Notes } from "./notes.js";
import { Pane } from "./pane.js";
import { Predict } from "./predict.js";
import { Present } from "./present.js";
import { Settings } from "./settings.js";
import { Side } from "./side.js";
import { Toolbar } from "./toolbar.js";
import { Transport } from "./transport.js";

const EASE = 450;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Player {
  /** @type {Pane[]} */ panes = [];
  /** @type {number[]} the steps that any pane has a frame for; `at` indexes them */ steps = [];
  at = 0;
  playing = false;
  /** When the current step began, and how long its move is eased for. */
  began = 0;
  easing = 0;
  outdated = false;
  hiding = false;
  request = 0;
  opened = -1;
  look = { dark: false, scale: 1 };
  /** Where the viewer was before they moved a slider: a shorter run on the way must not lose it.
   * @type {number | undefined} */
  place;
  onStep = () => {};
  /** @type {(by: number) => void} */ onEdge = () => {};
  /** What the page puts in place of parts of the aside. @type {(aside: Aside, look: Look) => Partial<Aside>} */
  amend = () => ({});
  address = () => location.href;
  grid = el("div", { class: "sm-panes" });
  notes = new Notes();
  table = el("table", { class: "sm-table" });
  root = el("div", { class: "stepmine-player" });

  /** @param {PlotlyLibrary} Plotly @param {Send | null} send null when there is no server
   * @param {Uint8Array} showBytes @param {Uint8Array} asideBytes
   * @param {Send} ask for what a page can answer by itself: a variant, a preset, an item to follow, the model */
  constructor(Plotly, send, showBytes, asideBytes, ask) {
    this.Plotly = Plotly;
    this.send = send;
    this.ask = ask;
    this.bytes = { show: showBytes, aside: asideBytes };
    /** @type {Aside} */ this.aside = unpack(asideBytes);
    /** @type {Show} */ this.show = { digest: "", theme: this.aside.theme, runs: [] };
    this.side = new Side(send, ask);
    this.settings = new Settings(ask);
    this.curve = new Curve(Plotly);
    this.transport = new Transport(this);
    this.predict = new Predict(this, this.aside.theme);
    this.present = new Present(this.root, () => this.load(this.bytes.show, this.bytes.aside, this.look.dark));
    this.toolbar = new Toolbar(this);
    this.fit = new Fit(this);
    const { side, present } = this;
    this.root.classList.toggle("sm-offline", !send);
    this.root.append(
      this.toolbar.root, present.root,
      el("div", { class: "sm-stage" }, present.problems, this.settings.root, this.grid, this.table, this.notes.root),
      el("div", { class: "sm-say" }, side.heading, side.sentence),
      el("div", { class: "sm-side" }, this.predict.root, side.intro, side.code, side.follow, this.curve.root, present.presets, present.qr),
      this.transport.root, side.glossary.root,
    );
    // The scores and the predictions are those of the final model.
    side.judge.onChoose = () => (side.judge.rows.size ? this.go(this.steps.length - 1) : this.refresh());
    side.predictions.onPick = () => this.go(this.steps.length - 1);
    const Escape = () => (this.toolbar.opener ? this.toolbar.close() : present.set(false));
    listen(this.root, { ...this.transport.keys, ...present.keys, Escape });
    addEventListener("resize", () => present.on && present.update());
  }

  get number() {
    return this.steps[this.at];
  }

  /** Whether the viewer can choose an item to follow. */
  get follows() {
    return Boolean(this.send || this.aside.follows);
  }

  /** How many stops the viewer may know of. */
  get known() {
    return this.predict.questions ? this.predict.reached + 1 : this.steps.length;
  }

  /** Take new messages, or a new look. The root must be in the page.
   * @param {Uint8Array} showBytes @param {Uint8Array} asideBytes @param {boolean} dark */
  load(showBytes, asideBytes, dark) {
    const cramped = unpack(asideBytes).panes > 1 || innerWidth < 600;
    const look = { dark, scale: this.present.scale * (cramped ? 0.8 : 1) };
    const restyled = dark !== this.look.dark || look.scale !== this.look.scale;
    /** @type {Aside} */
    const aside = unpack(asideBytes, look);
    const family = this.aside.vary?.family;
    this.aside = Object.assign(aside, this.amend(aside, look));
    const fresh = aside.digest !== this.show.digest;
    const heard = asideBytes !== this.bytes.aside;
    const opening = aside.opening.id !== this.opened;
    const [old, atEnd] = [this.show.runs, this.at > 0 && this.at === this.steps.length - 1];
    let { number } = this;
    Object.assign(this, { look, opened: aside.opening.id, bytes: { show: showBytes, aside: asideBytes } });
    const varied = fresh && !opening && family !== undefined && aside.vary?.family === family;
    this.settings.load(aside, Boolean(this.predict.questions));
    // A page with no server opens only other screens, and those start with everything in view.
    const keepZoom = varied ? aside.vary?.sameUnits : opening && !this.send ? false : undefined;
    if (fresh || restyled || keepZoom === false) this.stage(unpack(showBytes, look), keepZoom);

    // A drag, a slider or a new view keeps the viewer's place. After another change, someone looking at the
    // result sees the new result, and anyone else starts over.
    const retold = this.show.runs.some((run, i) => run.story !== old[i]?.story);
    if (opening) number = aside.opening.step;
    else if (varied) number = this.place ??= atEnd && !this.predict.questions ? Infinity : number;
    else if (retold) number = atEnd && !aside.predict ? Infinity : 1;
    if (opening || (retold && !varied)) Object.assign(this, { playing: false, place: undefined });
    this.at = Math.max(0, this.steps.findLastIndex((step) => step <= number));
    const predicting = this.send ? aside.predict : opening ? aside.predict : Boolean(this.predict.questions);
    this.predict.theme = aside.theme;
    this.predict.load(predicting ? aside.questions : null, this.at, fresh || opening);
    this.present.load(aside, this.show.runs, this.ask);
    for (const pane of this.panes) pane.handles.held = null;
    if (this.panes.length === 1) this.side.loadModels(aside, heard, this.follows);
    this.annotate();
    if (heard) this.toolbar.hear(aside);
    this.refresh();
    this.side.scroll();
    this.fit.update(fresh || restyled);
    this.paint(Infinity);
  }

  /** @param {Show} show @param {boolean} [keepZoom] by default, if the view is the same */
  stage(show, keepZoom) {
    const { runs, theme } = (this.show = show);
    this.steps = [...new Set(runs.flatMap((run) => run.frames.map((frame) => frame.step)))].sort((a, b) => a - b);
    this.root.classList.toggle("sm-compared", runs.length > 1);
    this.root.classList.toggle("sm-dark", this.look.dark);
    for (const name of /** @type {const} */ (["ink", "muted", "faint", "paper", "accent"])) this.root.style.setProperty(`--${name}`, theme[name]);
    this.grid.dataset.panes = String(runs.length);
    for (const pane of this.panes.splice(runs.length)) {
      pane.scene.dispose();
      pane.root.remove();
    }
    for (const run of runs.slice(this.panes.length)) {
      const pane = new Pane(this.Plotly, run, theme, {
        click: (hit) => this.click(hit),
        move: () => ((this.playing = false), this.refresh()),
        drop: (name, x, y) => this.send?.({ type: "edit", step: this.number, name, x, y }),
      });
      this.panes.push(pane);
      this.grid.append(pane.root);
    }
    this.table.replaceChildren(...tableRows(show.table ?? []));
    this.panes.forEach((pane, i) => pane.load(runs[i], theme, Boolean(this.send) && runs.length === 1, keepZoom));
    this.side.load(runs[0]);
    this.curve.load(runs[0], theme, this.look.scale);
  }

  /** Whatever tells of later steps waits until Predict has revealed them all. */
  annotate() {
    const { aside, side } = this;
    const hiding = (this.hiding = this.predict.hiding);
    const notes = this.show.runs.flatMap((run) => run.notes);
    this.notes.load(notes.filter((note) => !(note.spoiler && hiding)), this.send);
    this.settings.load(aside, Boolean(this.predict.questions));
    side.hideResult(hiding);
    side.reserve(aside.theme, hiding ? null : aside.workings);
    this.toolbar.load(aside);
  }

  togglePredict() {
    const on = !this.predict.questions;
    if (on && this.at === this.steps.length - 1) this.go(0);
    if (this.send) return this.send({ type: "change", changes: { predict: on ? "true" : "" } });
    this.predict.load(on ? this.aside.questions : null, this.at, true);
    this.annotate();
    this.refresh();
  }

  /** @param {Hit} hit */
  click(hit) {
    if (this.predict.question) this.predict.click(hit);
    else if (hit.id !== undefined && this.panes.length === 1 && this.follows) this.ask({ type: "follow", id: hit.id });
  }

  /** @param {number} by */
  step(by) {
    if (by > 0 && this.predict.question) this.predict.submit(null);
    else if (this.steps[this.at + by] === undefined && !this.predict.question) this.edge(by);
    else this.go(this.at + by);
  }

  /** @param {number} by */
  edge(by) {
    this.go(this.at);
    this.onEdge(by);
  }

  /** @param {string} problem shown until the next load */
  complain(problem) {
    this.present.problems.textContent = problem;
  }

  /** @param {number} to @param {boolean} playing */
  go(to, playing = false) {
    const from = this.at;
    this.place = undefined;
    this.at = this.predict.allow(Math.max(0, Math.min(to, this.steps.length - 1)));
    this.playing = playing && this.at < this.steps.length - 1 && !this.predict.question;
    // A key pressed during a move takes effect at once, and is not eased itself.
    const hurried = performance.now() - this.began < this.easing;
    const time = playing ? Math.min(EASE, 0.6 * this.transport.interval) : EASE;
    this.easing = calm.matches || hurried || time < 100 || Math.abs(this.at - from) !== 1 ? 0 : time;
    this.began = performance.now();
    for (const pane of this.panes) pane.handles.held = null;
    this.refresh();
  }

  /** @param {boolean} on */
  play(on) {
    this.go(on ? (this.at === this.steps.length - 1 ? 0 : this.at + 1) : this.at, on);
  }

  refresh() {
    this.outdated = true;
    this.request ||= requestAnimationFrame(() => this.tick());
  }

  tick() {
    this.request = 0;
    if (!this.root.isConnected) return void (this.playing = false);
    // Half a frame of slack, or the fastest speed would miss every other frame.
    if (this.playing && !this.outdated && performance.now() - this.began >= this.transport.interval - 8) this.go(this.at + 1, true);
    const time = this.easing ? (performance.now() - this.began) / this.easing : 1;
    this.paint(time);
    if (this.playing || time < 1) this.request ||= requestAnimationFrame(() => this.tick());
  }

  /** @param {number} time how far through the eased move */
  paint(time) {
    const told = this.outdated;
    if (told) this.tell();
    this.outdated = false;
    for (const pane of this.panes) pane.draw(time);
    if (!told) return;
    // Plotting a new run's curve waits until the picture is on the screen.
    const curve = () => this.panes.length === 1 && this.curve.show(this.at, this.known);
    if (this.curve.known < 0) setTimeout(curve, 60);
    else curve();
    const lesson = this.show.runs.map((run) => run.lesson).join(",");
    Object.assign(this.root.dataset, { lesson, run: this.show.digest, step: this.number, steps: this.steps.at(-1) });
    this.onStep();
  }

  /** Bring the words and controls to the current step. */
  tell() {
    const { at, number, panes, predict, aside, side } = this;
    const working = aside.workings?.[at];
    if (predict.hiding !== this.hiding) this.annotate();
    for (const pane of panes) {
      pane.seek(number);
      const marks = pane.frame.marks.map((i) => pane.run.marks[i]);
      const tables = aside.follow === null ? [] : marks.filter((mark) => mark.mark === "table");
      const followed = tables.map(({ panel }) => ({ mark: "highlight", ids: [aside.follow], panel }));
      pane.show([...(working?.marks ?? []), ...followed, ...side.judge.marks(marks), ...predict.marks(at, marks)], panes.length > 1);
    }
    const { run, frame } = panes[0];
    side.sentence.ariaLive = this.playing && this.transport.interval < 1000 ? "off" : "polite";
    if (panes.length === 1) {
      side.show(frame, at, number - (this.steps[at - 1] ?? 0) - 1);
      side.explain(aside.theme, aside.follow, working, this.follows);
    }
    predict.show(at, run);

    const named = panes.length === 1 && at + 1 < this.known ? `: ${run.actions[run.frames[at + 1].label]}` : " step";
    const next = predict.question ? "Show the answer →" : at + 1 < this.steps.length ? `Next${named} →` : null;
    // While predicting, the scrubber grows in blocks, so that its length tells nothing.
    const stops = this.known < this.steps.length ? 16 * (1 + Math.floor(this.known / 16)) : this.known;
    const total = this.known < this.steps.length ? "?" : String(this.steps.at(-1));
    this.transport.show({ at, stops, step: number, total, next, playing: this.playing });
  }
}
