// Predict mode: hold back each step that has a question until the viewer has answered it.

import { answerForm } from "./answer.js";
import { arithmetic, el, rich } from "./dom.js";

const VERDICTS = { right: "✓ Right.", wrong: "✗ Not quite.", skipped: "The answer:" };

export class Predict {
  root = el("section", { class: "sm-question", hidden: true, tabIndex: -1, "aria-label": "Predict", "aria-live": "polite" });
  /** @type {(Question | null)[] | null} */ questions = null;
  /** The furthest frame revealed, the one being asked about, and the one last answered. */
  reached = 0;
  asking = -1;
  answered = -1;
  /** @type {number[]} */ guess = [];
  /** @type {(keyof typeof VERDICTS)[]} one for each question so far */ verdicts = [];

  /** @param {{go(to: number): void, refresh(): void}} player @param {Theme} theme */
  constructor(player, theme) {
    this.player = player;
    this.theme = theme;
  }

  /** @param {(Question | null)[] | null} questions @param {number} at @param {boolean} afresh */
  load(questions, at, afresh) {
    if (afresh || !questions || !this.questions) Object.assign(this, { reached: at, asking: -1, answered: -1, verdicts: [] });
    this.questions = questions;
  }

  get question() {
    return this.questions?.[this.asking] ?? null;
  }

  /** Whether part of the run is still to be revealed. */
  get hiding() {
    return this.questions !== null && this.reached < this.questions.length - 1;
  }

  /** How far towards `to` the viewer may go; a question on the way is put to them. @param {number} to */
  allow(to) {
    const { questions, asking } = this;
    this.asking = -1;
    while (questions && this.reached < to) {
      if (questions[this.reached + 1]) {
        this.asking = this.reached + 1;
        if (asking !== this.asking) this.guess = [];
        return this.reached;
      }
      this.reached++;
    }
    return to;
  }

  /** @param {Hit} hit */
  click({ id, x, y = 0, panel, option }) {
    const kind = this.question?.kind;
    if (kind === "place" && x !== undefined && panel === "main") this.submit([x, y]);
    if (kind === "choice" && option !== undefined) this.submit([option]);
    if (kind === "pick" && id !== undefined) this.submit([id]);
    if (kind === "all" && id !== undefined) {
      this.guess = this.guess.includes(id) ? this.guess.filter((other) => other !== id) : [...this.guess, id];
      for (const field of this.root.querySelectorAll("input")) field.value = this.guess.join(", ");
      this.player.refresh();
    }
  }

  /** @param {number[] | null} guess null to be shown the answer */
  submit(guess) {
    const { question } = this;
    if (!question) return;
    this.verdicts.push(guess === null ? "skipped" : isRight(question, guess) ? "right" : "wrong");
    this.guess = guess ?? [];
    this.answered = this.reached = this.asking;
    this.player.go(this.reached);
  }

  /** The viewer's guess in the picture. @param {number} at @param {Mark[]} marks @returns {Mark[]} */
  marks(at, marks) {
    const question = this.question ?? (at === this.answered ? this.questions?.[at] : null);
    const ring = { mark: "points", radius: 11, color: this.theme.accent, hollow: true, panel: "main" };
    if (question?.kind === "place" && this.guess.length) {
      const [x, y = question.answer[1]] = this.guess;
      const to = question.tolerance.length > 1 ? question.answer[1] : y;
      return [{ ...ring, x: [x], y: [y] }, { mark: "segments", ends: [x, y, question.answer[0], to], color: ring.color, width: 2, dashed: true, panel: "main" }];
    }
    if (question?.kind !== "pick" && question?.kind !== "all") return [];
    return marks.filter((mark) => mark.mark === "table" || (mark.mark === "points" && mark.ids)).map((mark) => {
      if (mark.mark === "table") return { mark: "highlight", ids: this.guess, panel: mark.panel };
      const found = this.guess.map((id) => mark.ids.indexOf(id)).filter((i) => i >= 0);
      return { ...ring, panel: mark.panel, x: found.map((i) => mark.x[i]), y: found.map((i) => mark.y[i]) };
    });
  }

  /** @param {number} at @param {Run} run */
  show(at, run) {
    const { question, questions, root } = this;
    const answered = at === this.answered && questions?.[at];
    const ended = questions !== null && at === questions.length - 1;
    const state = question ? `asking ${this.asking}` : answered ? `answered ${at}` : ended ? `ended ${this.verdicts}` : "";
    if (state === root.dataset.state) return;
    const focused = root.contains(document.activeElement);
    root.dataset.state = state;
    root.hidden = !state;
    const heading = el("h3", { class: "sm-label" }, this.verdicts.length && !ended ? `Predict · ${this.score}` : "Predict");
    if (question) {
      const form = answerForm(question, run, (guess) => this.submit(guess));
      root.replaceChildren(heading, el("p", {}, ...rich(question.prompt)), ...this.facts(question.given), form);
    } else root.replaceChildren(heading, ...(answered ? this.verdict(answered) : []), ...(ended ? [this.summary()] : []));
    // From here the arrow keys step again, and Tab leads to the next question's form.
    if (focused) root.focus();
  }

  get score() {
    return Object.keys(VERDICTS).map((kind) => `${this.verdicts.filter((verdict) => verdict === kind).length} ${kind}`).join(", ");
  }

  /** @param {Line[]} lines */
  facts(lines) {
    const props = { class: "sm-facts", tabIndex: 0, role: "group", "aria-label": "Arithmetic" };
    return lines.length ? [el("div", props, ...arithmetic(this.theme, lines))] : [];
  }

  /** @param {Question} question the one last answered */
  verdict({ solution, lines }) {
    const verdict = this.verdicts[this.verdicts.length - 1];
    return [el("p", { "data-verdict": verdict }, el("b", {}, VERDICTS[verdict]), " ", ...rich(solution)), ...this.facts(lines)];
  }

  summary() {
    const [asked, all] = [this.verdicts.length, this.questions?.filter(Boolean).length ?? 0];
    const score = asked ? `Of ${asked} question${asked > 1 ? "s" : ""}: ${this.score}.` : "No question was asked.";
    const missed = all > asked ? ` ${all - asked} came before the step at which you began.` : "";
    return el("p", { class: "sm-summary" }, el("b", {}, "The run is over."), ` ${score}${missed}`);
  }
}

/** @param {Question} question @param {number[]} guess */
function isRight({ kind, answer, tolerance, wrong }, guess) {
  if (kind === "pick") return guess.length ? answer.includes(guess[0]) : !answer.length;
  if (kind === "all") return new Set(guess).size === answer.length && guess.every((id) => answer.includes(id));
  if (wrong.some((value) => Math.abs(guess[0] - value) < Math.abs(guess[0] - answer[0]))) return false;
  // 0.61 is within 0.01 of 0.6, though not in floating point.
  return tolerance.every((most, i) => Math.abs(guess[i] - answer[i]) <= most + 1e-12 * Math.abs(answer[i]));
}
