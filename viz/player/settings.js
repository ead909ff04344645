// The row above the picture: a slider for each varied setting and, with no server, the presets.

import { el } from "./dom.js";

export class Settings {
  presets = el("select", { "aria-label": "Try this" });
  claim = el("p", { class: "sm-claim" });
  sliders = el("div", { class: "sm-sliders" });
  root = el("div", { class: "sm-settings", hidden: true }, this.presets, this.sliders, this.claim);
  /** @type {{input: HTMLInputElement, value: HTMLElement}[]} */ controls = [];
  built = { presets: "", sliders: "" };

  /** @param {Send} ask */
  constructor(ask) {
    this.ask = ask;
    let byPointer = false;
    this.presets.addEventListener("pointerdown", () => (byPointer = true));
    this.presets.addEventListener("keydown", () => (byPointer = false));
    this.presets.addEventListener("change", () => {
      if (byPointer) this.presets.blur();
      ask({ type: "preset", id: this.presets.value });
    });
  }

  /** Controls that are the same stay, or a slider would be snatched from under the viewer's hand.
   * @param {Aside} aside @param {boolean} predicting */
  load({ vary, presets, chosen }, predicting) {
    const sliders = vary?.sliders ?? [];
    const built = { presets: JSON.stringify(presets), sliders: JSON.stringify(sliders) };
    if (built.presets !== this.built.presets) this.presets.replaceChildren(...presets.map(([value, title]) => el("option", { value }, title)));
    if (built.sliders !== this.built.sliders) {
      this.controls = [];
      this.sliders.replaceChildren(...sliders.map((slider) => this.slider(slider)));
    }
    this.built = built;
    vary?.at.forEach((at, i) => {
      Object.assign(this.controls[i].input, { value: at, ariaValueText: sliders[i].stops[at] });
      this.controls[i].value.textContent = sliders[i].stops[at];
    });
    this.presets.hidden = this.claim.hidden = !chosen;
    this.presets.value = chosen?.preset ?? "";
    this.claim.textContent = chosen?.claim ?? "";
    // It keeps its room, so that the picture holds still.
    this.claim.style.visibility = chosen?.holds && !predicting ? "" : "hidden";
    this.root.hidden = !chosen && !vary;
  }

  /** @param {Slider} slider */
  slider({ name, label, stops }) {
    const input = el("input", { type: "range", name, min: 0, max: stops.length - 1, "aria-label": label });
    const run = () => this.controls.reduce((sum, { input }) => sum * (Number(input.max) + 1) + input.valueAsNumber, 0);
    input.addEventListener("input", () => this.ask({ type: "vary", run: run() }));
    input.addEventListener("pointerup", () => input.blur());
    const value = el("b", { "aria-hidden": true });
    value.style.width = `${Math.max(...stops.map((stop) => stop.length)) + 0.5}ch`;
    this.controls.push({ input, value });
    return el("label", {}, el("span", {}, label), input, value);
  }
}
