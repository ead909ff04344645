// A report's figures: each is drawn once, out of sight, and becomes a picture that prints as it is.

import { el } from "./dom.js";
import { unpack } from "./message.js";
import { Pane } from "./pane.js";
import { asSvg } from "./picture.js";

/** @param {Started} started its data names the part that has a run of one frame for each figure */
export default async function start({ Plotly, part, data }) {
  /** @type {Show} */
  const { runs, theme } = unpack(await part(data));
  const easel = el("div", { class: "stepmine-player" });
  for (const name of /** @type {const} */ (["ink", "muted", "faint", "paper", "accent"])) easel.style.setProperty(`--${name}`, theme[name]);
  document.body.append(easel);
  Reflect.set(window, "devicePixelRatio", 2); // paper is finer than the screen
  for (const [i, run] of runs.entries()) {
    const pane = new Pane(Plotly, run, theme, { click() {}, move() {}, drop() {} });
    easel.replaceChildren(pane.root);
    pane.load(run, theme, false);
    pane.show([], false);
    pane.draw(1);
    const image = el("img", { src: URL.createObjectURL(await asSvg([pane])), alt: `${run.title}: ${pane.frame.heading}` });
    await image.decode();
    document.querySelector(`[data-still="${i}"]`)?.replaceChildren(image);
    pane.scene.dispose();
  }
  easel.remove();
}
