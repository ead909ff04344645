// The form under a question. Every answer that can be clicked can also be typed.

import { button, el, unescaped } from "./dom.js";
import { atMost, readings } from "./numbers.js";

/** @param {Question} question @param {Run} run @returns {string[]} */
function fieldNames({ kind, tolerance }, { layout, item }) {
  const axes = ["x", "y"].slice(0, tolerance.length).map((axis) => unescaped(layout[`${axis}axis`].title.text).trim() || axis);
  return { place: axes, pick: [item.noun], all: [`${item.noun}s`], number: ["answer"], choice: [] }[kind];
}

/** How close the answer must be, or how to write it. @param {Question} question @param {string[]} names */
function demand({ kind, answer, tolerance, wrong, percent }, names) {
  if (kind === "place") return `To within ${tolerance.map((most, i) => `${atMost(most)} in ${names[i]}`).join(" and ")}.`;
  if (kind !== "number") return "";
  // A guess must also be nearer to the answer than to any number that is known to be wrong.
  const most = Math.min(tolerance[0], ...wrong.map((value) => Math.abs(value - answer[0]) / 2 || Infinity));
  return most ? `To within ${atMost(most)}${percent ? " percentage points" : ""}.` : "It must be exact.";
}

/** The numbers in one field, or null if it holds something else.
 * @param {string} text @param {number} i which field @param {Question} question @param {Run["item"]} item */
function read(text, i, { kind, answer, percent }, { first, last }) {
  if (kind === "place" || kind === "number") {
    const found = readings(text, percent).sort((a, b) => Math.abs(a - answer[i]) - Math.abs(b - answer[i]));
    return found.length ? [found[0]] : null;
  }
  const ids = text.split(/[\s,;]+/).filter(Boolean).map((word) => (/^\d+$/.test(word) ? Number(word) : NaN));
  return (kind === "pick" ? ids.length === 1 : ids.length > 0) && ids.every((id) => id >= first && id <= last) ? ids : null;
}

/** @param {Question} question @param {Run["item"]} item */
function advice({ kind }, { noun, first, last }) {
  if (kind === "pick") return `Type the number of one ${noun}, from ${first} to ${last}.`;
  if (kind === "all") return `Type ${noun} numbers from ${first} to ${last}, with commas between them.`;
  return "Type a number, such as 0.6, 3/5 or 60%.";
}

/** @param {Question} question @param {Run} run @param {(guess: number[]) => void} submit */
export function answerForm(question, run, submit) {
  const names = fieldNames(question, run);
  const inputs = names.map(() => el("input", { type: "text", autocomplete: "off", spellcheck: false }));
  const again = el("div", { class: "sm-again", role: "alert" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const typed = inputs.map((input, i) => read(input.value, i, question, run.item));
    inputs.forEach((input, i) => (input.ariaInvalid = String(!typed[i])));
    const unread = inputs[typed.indexOf(null)];
    if (!unread) return submit(typed.flatMap((numbers) => numbers ?? []));
    again.textContent = advice(question, run.item);
    unread.focus();
    unread.select();
  };
  const closeness = demand(question, names);
  return el("form", { onsubmit },
    ...names.map((name, i) => el("label", {}, name, inputs[i], question.percent ? " %" : "")),
    ...(names.length ? [el("button", { type: "submit" }, "Check")] : []),
    ...question.options.map((option, i) => button(option, () => submit(question.kind === "choice" ? [i] : []))),
    ...(closeness ? [el("span", { class: "sm-remark" }, closeness)] : []), again);
}
