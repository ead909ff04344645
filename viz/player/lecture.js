// A lecture: its slides in turn, with one player for them all. A clicker runs from step to step, and on from slide to slide.

import { button, el } from "./dom.js";
import { listen } from "./keys.js";
import { Screens } from "./screens.js";

class Lecture {
  at = 0;
  presenting = false;
  main = document.querySelector("main") ?? document.body;
  /** In the page while no player is, so that only then are the stepping keys the lecture's. */
  unplayed = el("p", { role: "alert" });
  overview = el("dialog", { "aria-label": "Slides", role: "dialog" });
  count = button("", () => this.survey(), { title: "All slides (O)" });
  back = button("‹", () => this.go(this.at - 1), { "aria-label": "Previous slide" });
  on = button("›", () => this.go(this.at + 1), { "aria-label": "Next slide" });
  presenter = button("Present", () => this.present(!this.presenting), { title: "Full screen (F)" });

  /** @param {Started} started its data lists the slides */
  constructor(started) {
    /** @type {{title: string, screen: string}[]} */
    this.slides = started.data;
    this.screens = new Screens(this.main, started);
    this.screens.onEdge = (by) => this.go(this.at + by, by < 0);
    document.querySelector("nav")?.append(this.back, this.count, this.on, this.presenter);
    document.body.append(this.overview);
    this.overview.addEventListener("click", () => this.overview.close());
    const [onward, backward] = [1, -1].map((by) => () => this.go(this.at + by, by < 0));
    const [f, Escape] = [() => this.present(!this.presenting), () => this.present(false)];
    listen(this.unplayed, { ArrowRight: onward, PageDown: onward, " ": onward, ArrowLeft: backward, PageUp: backward, f, Escape });
    listen(document.body, { o: () => this.survey(), n: () => this.go(this.at + 1), p: () => this.go(this.at - 1) });
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || this.present(false));
  }

  /** @param {number} to @param {boolean} atEnd */
  async go(to, atEnd = false) {
    if (!this.slides[to]) return;
    const { screen } = this.slides[(this.at = to)];
    this.screens.close();
    this.unplayed.remove();
    document.querySelectorAll("section:is(header > *)").forEach((section, i) => section.toggleAttribute("hidden", i !== to));
    document.body.classList.toggle("lecture-words", !screen);
    this.count.textContent = `Slide ${to + 1} of ${this.slides.length}`;
    [this.back.disabled, this.on.disabled] = [!to, to === this.slides.length - 1];
    if (location.protocol !== "about:") history.replaceState(null, "", `#${to + 1}`);
    try {
      if (screen) await this.screens.open(screen, { step: atEnd ? Infinity : undefined });
      else this.withoutPlayer("");
    } catch {
      this.withoutPlayer("This slide's run could not be loaded. Check the connection.");
    }
    const present = this.screens.player?.present;
    if (present) Object.assign(present, { fills: document.documentElement, onSet: (/** @type {boolean} */ on) => this.present(on) }).set(this.presenting);
    document.body.dataset.slide = String(this.at + 1);
  }

  /** @param {string} why */
  withoutPlayer(why) {
    this.unplayed.textContent = why;
    this.main.append(this.unplayed);
  }

  /** @param {boolean} on */
  present(on) {
    if (on === this.presenting) return;
    this.presenting = document.body.classList.toggle("lecture-presenting", on);
    this.presenter.textContent = on ? "Leave" : "Present";
    if (this.screens.player) return this.screens.player.present.set(on);
    (on ? document.documentElement.requestFullscreen?.() : document.exitFullscreen?.())?.catch(() => {});
  }

  survey() {
    const items = this.slides.map(({ title }, i) => button(`${i + 1}. ${title}`, () => this.go(i), { "aria-current": i === this.at, autofocus: i === this.at }));
    this.overview.replaceChildren(el("ol", {}, ...items.map((item) => el("li", {}, item))));
    this.overview.showModal();
  }
}

/** @param {Started} started */
export default async function start(started) {
  const lecture = new Lecture(started);
  const dark = matchMedia("(prefers-color-scheme: dark)");
  (dark.onchange = () => lecture.screens.paint(dark.matches))();
  const addressed = () => lecture.go(lecture.slides[Number(location.hash.slice(1)) - 1] ? Number(location.hash.slice(1)) - 1 : 0);
  addEventListener("hashchange", addressed);
  await addressed();
}
