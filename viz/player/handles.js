// Markers that the viewer can move: by dragging, or with the arrow keys and Enter.

import { ARROWS, el } from "./dom.js";

export class Handles {
  /** @type {HTMLButtonElement[]} */ buttons = [];
  /** @type {{name: string, x: number, y: number} | null} */ held = null;
  enabled = true;

  /** @param {import("./scene.js").Scene} scene @param {() => void} onMove
   * @param {(name: string, x: number, y: number) => void} onDrop */
  constructor(scene, onMove, onDrop) {
    this.scene = scene;
    this.onMove = onMove;
    this.onDrop = onDrop;
  }

  /** Every draggable marker in the scene. */
  get markers() {
    return this.scene.traces.filter((trace) => this.enabled && trace.meta?.drag).flatMap((trace) =>
      trace.text.map((/** @type {string} */ name, /** @type {number} */ i) => ({
        name, x: trace.x[i], y: trace.y[i], noun: trace.meta.drag, box: this.scene.box(trace.panel),
      })));
  }

  /** The marks, with the held marker where the viewer has it. @param {Mark[]} marks */
  applied(marks) {
    const { held } = this;
    return marks.map((mark) => {
      const i = held && mark.meta?.drag ? mark.text.indexOf(held.name) : -1;
      return held && i >= 0 ? { ...mark, x: mark.x.with(i, held.x), y: mark.y.with(i, held.y) } : mark;
    });
  }

  place() {
    const { markers } = this;
    while (this.buttons.length > markers.length) this.buttons.pop()?.remove();
    while (this.buttons.length < markers.length) this.buttons.push(this.make(this.buttons.length));
    markers.forEach(({ name, noun, box, ...at }, i) => {
      const handle = this.buttons[i];
      const [x, y] = [box.x0 + box.sx * at.x, box.y0 + box.sy * at.y];
      handle.hidden = x < box.left - 1 || x > box.right + 1 || y < box.top - 1 || y > box.bottom + 1;
      handle.style.transform = `translate(${x}px, ${y}px)`;
      const label = `Move ${noun} ${name}: drag it, or use the arrow keys and Enter`;
      if (handle.title !== label) handle.title = handle.ariaLabel = label;
    });
  }

  /** @param {number} index */
  make(index) {
    const handle = el("button", { type: "button", class: "sm-handle" });
    /** @param {number} dx @param {number} dy in pixels, from where it is now */
    const shift = (dx, dy) => {
      const marker = this.markers[index];
      const { box, name } = marker;
      const from = this.held?.name === name ? this.held : marker;
      const px = Math.min(Math.max(box.x0 + box.sx * from.x + dx, box.left), box.right);
      const py = Math.min(Math.max(box.y0 + box.sy * from.y + dy, box.top), box.bottom);
      this.held = { name, x: (px - box.x0) / box.sx, y: (py - box.y0) / box.sy };
      this.onMove();
    };
    const drop = () => this.held && this.onDrop(this.held.name, this.held.x, this.held.y);
    const cancel = () => {
      this.held = null;
      this.onMove();
    };
    handle.addEventListener("pointerdown", (down) => {
      down.preventDefault();
      handle.setPointerCapture(down.pointerId);
      let last = down;
      const dragging = new AbortController();
      handle.addEventListener("pointermove", (move) => {
        if (last === down && Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) < 3) return;
        shift(move.clientX - last.clientX, move.clientY - last.clientY);
        last = move;
      }, { signal: dragging.signal });
      for (const [type, end] of Object.entries({ pointerup: drop, pointercancel: cancel })) {
        handle.addEventListener(type, () => {
          dragging.abort();
          if (last !== down) end();
        }, { signal: dragging.signal });
      }
    });
    let nudged = false;
    handle.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      const pixels = event.shiftKey ? 40 : 8;
      if (arrow) shift(arrow[0] * pixels, arrow[1] * pixels);
      else if (event.key === "Enter") drop();
      else if (event.key === "Escape" && nudged) cancel();
      else return;
      nudged = Boolean(arrow);
      event.preventDefault();
    });
    // Left where it was nudged to, it would contradict the step's words.
    handle.addEventListener("blur", () => nudged && cancel());
    this.scene.root.append(handle);
    return handle;
  }
}
