// The buttons, scrubber and speed under the picture, and their keys.

import { button, el, svg } from "./dom.js";

const SPEEDS = [0.5, 1, 2, 4, 8, 60];
const ICONS = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M12 3v10L4 8z",
  play: "M4 3v10l9-5z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
};
/** @param {keyof typeof ICONS} name */
const icon = (name) => svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

export class Transport {
  counter = el("span", { class: "sm-counter" });
  playLabel = el("span");
  /** @type {boolean | undefined} */ playing;

  /** @param {{at: number, playing: boolean, step(by: number): void, go(to: number): void, play(on: boolean): void}} player */
  constructor(player) {
    this.first = button(icon("first"), () => player.go(0), { "aria-label": "First step", title: "First step (Home)" });
    this.back = button(icon("back"), () => player.step(-1), { "aria-label": "Back", title: "Back (←)" });
    this.play = button(this.playLabel, () => player.play(!player.playing), { class: "sm-play", title: "Play or pause (Space)" });
    this.next = button("", () => player.step(1), { class: "sm-next", title: "Next (→)" });
    this.scrubber = el("input", { type: "range", min: 0, class: "sm-scrubber", "aria-label": "Step" });
    this.scrubber.addEventListener("input", () => player.go(this.scrubber.valueAsNumber));
    this.scrubber.addEventListener("pointerup", () => this.scrubber.blur());
    const speeds = SPEEDS.map((value) => el("option", { value, selected: value === 1 }, value === 60 ? "Max" : `${value}×`));
    this.speed = el("select", { "aria-label": "Speed", title: "Speed" }, ...speeds);
    let byPointer = false;
    this.speed.addEventListener("pointerdown", () => (byPointer = true));
    this.speed.addEventListener("keydown", () => (byPointer = false));
    this.speed.addEventListener("change", () => byPointer && this.speed.blur());
    this.root = el("div", { class: "sm-transport" }, this.first, this.back, this.play, this.next, this.scrubber, this.counter, this.speed);
    /** @type {Record<string, () => void>} */
    this.keys = {
      ArrowRight: () => player.step(1), PageDown: () => player.step(1),
      ArrowLeft: () => player.step(-1), PageUp: () => player.step(-1),
      Home: () => player.go(0), End: () => player.go(Infinity),
      " ": () => player.play(!player.playing),
    };
  }

  /** Milliseconds a step. */
  get interval() {
    return 1000 / Number(this.speed.value);
  }

  /** @param {{at: number, stops: number, step: number, total: string, next: string | null, playing: boolean}} now */
  show({ at, stops, step, total, next, playing }) {
    Object.assign(this.scrubber, { max: stops - 1, value: at, ariaValueText: `step ${step} of ${total}` });
    this.scrubber.style.setProperty("--at", String(at));
    this.scrubber.style.setProperty("--stops", String(stops));
    this.scrubber.classList.toggle("sm-few", stops <= 60);
    this.counter.textContent = `${step} / ${total}`;
    this.next.textContent = next ?? "Finished";
    // Not `disabled`, which would drop the keyboard focus.
    this.next.ariaDisabled = String(next === null);
    this.first.ariaDisabled = this.back.ariaDisabled = String(at === 0);
    if (playing !== this.playing) this.playLabel.replaceChildren(icon(playing ? "pause" : "play"), playing ? "Pause" : "Play");
    this.playing = playing;
  }
}
