// Plays the screens of viz/screen.py with no server: it answers what the player would ask of one.

import { unpack } from "./message.js";
import { Player } from "./player.js";

/** @typedef {{show: string, aside: string, models?: string, workings?: string}} Played */
/** @typedef {{runs: Played[], opens: number, preset: string, title: string, claim: string}} View */

const PREFETCH_AFTER = 300; // milliseconds, so that the first picture comes first

/** One player, which shows one screen after another. */
export class Screens {
  /** @type {Player | undefined} */ player;
  /** @type {View[]} */ views = [];
  /** @type {Map<string, Promise<Uint8Array>>} the open screen's */ fetched = new Map();
  /** What is to be shown. `follow` is undefined until the viewer chooses, and `step` unless the page does.
   * @type {{view: number, run: number, follow?: number | null, step?: number}} */
  wanted = { view: 0, run: 0 };
  reading = false;
  dark = false;
  openings = 0;
  /** Counts requests, so that a slow answer does not replace a later one. */
  turn = 0;
  /** A step back from the first, or on from the last. @type {(by: number) => void} */ onEdge = () => {};
  /** After a step, run or preset is painted. */ onStep = () => {};

  /** @param {HTMLElement} parent @param {Pick<Started, "Plotly" | "part">} started */
  constructor(parent, { Plotly, part }) {
    this.parent = parent;
    this.Plotly = Plotly;
    this.source = part;
  }

  get preset() {
    return this.views[this.wanted.view]?.preset ?? "";
  }

  /** Resolves once it is painted, and rejects if a part cannot be had.
   * @param {string} name the screen's @param {{preset?: string | null, step?: number}} at by default, where it was made to open */
  async open(name, { preset, step } = {}) {
    const turn = ++this.turn;
    const { views, opens } = JSON.parse(new TextDecoder().decode(await this.source(name)));
    if (turn !== this.turn) return;
    this.views = views;
    this.fetched.clear();
    const named = this.views.findIndex((view) => view.preset === preset);
    await this.choose(named < 0 ? opens : named, step);
  }

  /** Takes the player out of the page. `open` puts it back. */
  close() {
    this.turn++;
    this.views = [];
    this.fetched.clear();
    this.player?.toolbar.close();
    this.player?.root.remove();
  }

  /** @param {boolean} dark */
  paint(dark) {
    this.dark = dark;
    if (this.player?.root.isConnected) this.player.load(this.player.bytes.show, this.player.bytes.aside, dark);
  }

  /** @param {string} name */
  part(name) {
    const bytes = this.fetched.get(name) ?? this.source(name);
    this.fetched.set(name, bytes);
    bytes.catch(() => this.fetched.delete(name));
    return bytes;
  }

  /** @param {number} view @param {number} [step] */
  async choose(view, step) {
    const { runs, opens } = this.views[view];
    this.wanted = { view, run: opens, step };
    const opening = ++this.openings;
    await this.update();
    setTimeout(() => opening === this.openings && runs.forEach(({ show, aside }) => [show, aside].forEach((name) => this.part(name))), PREFETCH_AFTER);
  }

  /** @param {Record<string, any>} event */
  async hear(event) {
    if (event.type === "vary") this.wanted.run = event.run;
    if (event.type === "follow") this.wanted.follow = event.id;
    if (event.type === "model") this.reading = event.open;
    try {
      await (event.type === "preset" ? this.choose(this.views.findIndex((view) => view.preset === event.id)) : this.update());
    } catch (error) {
      this.player?.complain("That run could not be loaded. Check the connection, and try again.");
      reportError(error);
    }
  }

  async update() {
    const { views, openings: id } = this;
    if (!views.length) return;
    const { view, run, follow, step } = this.wanted;
    const [turn, { runs, preset, claim }] = [++this.turn, views[view]];
    const played = runs[run];
    const extra = (/** @type {string | undefined} */ name, /** @type {unknown} */ wanted) => (wanted && name ? this.part(name) : null);
    const [show, aside, models, workings] = await Promise.all([
      this.part(played.show), this.part(played.aside), extra(played.models, this.reading), extra(played.workings, follow !== undefined),
    ]);
    if (turn !== this.turn) return;

    const player = (this.player ??= Object.assign(new Player(this.Plotly, null, show, aside, (event) => this.hear(event)), {
      onEdge: (/** @type {number} */ by) => this.onEdge(by), onStep: () => this.onStep(),
    }));
    const each = workings && unpack(workings);
    const followed = follow && each?.[follow] ? follow : null;
    const several = views.length > 1;
    player.amend = (own, look) => ({
      opening: { id, step: step ?? own.opening.step },
      presets: several ? views.map((one) => [one.preset, one.title]) : [],
      chosen: several ? { preset, claim, holds: run === views[view].opens } : undefined,
      problems: follow && !followed ? [`Number ${follow} is not in this run.`] : [],
      ...(models && { models: unpack(models) }),
      ...(each && { follow: followed, workings: unpack(each[followed ?? "none"], look).workings }),
    });
    if (player.root.parentNode !== this.parent) this.parent.append(player.root);
    player.load(show, aside, this.dark);
  }
}
