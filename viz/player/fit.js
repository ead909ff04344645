// The player's frame where there is no room for words beside the picture. The sentence, or Predict's
// question, then goes above it, and the picture takes what is left of the screen above the transport.

import { rich, steady } from "./dom.js";

const NARROW = 860;

/** How far down the page it begins, whatever has been scrolled. @param {Element} node */
function pageTop(node) {
  let { top } = node.getBoundingClientRect();
  for (let above = node.parentElement; above; above = above.parentElement) top += above.scrollTop;
  return top;
}

export class Fit {
  width = 0;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    // Not in the observer itself, since this resizes what it observes.
    const resizes = new ResizeObserver(() => requestAnimationFrame(() => this.update(player.root.clientWidth !== this.width)));
    for (const part of [player.root, player.predict.root]) resizes.observe(part);
  }

  /** @param {boolean} afresh the width or the run is new, so texts wrap otherwise */
  update(afresh) {
    const { root, panes, side, transport, present } = this.player;
    if (!panes.length || !root.isConnected) return;
    this.width = root.clientWidth;
    const narrow = root.classList.toggle("sm-narrow", this.width < NARROW && !present.on);
    if (afresh) {
      for (const pane of panes) pane.reserve();
      const sentences = narrow ? panes[0].run.frames.map((frame) => frame.sentence) : [];
      steady(side.sentence, sentences, (sentence) => sentence.length, rich);
    }
    if (!narrow) return;
    const [{ scene, foot }] = panes;
    // Far down a page, it will have been scrolled to.
    const above = pageTop(scene.window) - (pageTop(root) > innerHeight / 2 ? pageTop(root) : 0);
    root.style.setProperty("--taken", `${Math.ceil(above + foot.offsetHeight + transport.root.offsetHeight + 2)}px`);
  }
}
