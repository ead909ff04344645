// A Streamlit component for the still charts of viz/charts.py. It reports what is clicked.

import { unpack } from "./message.js";

/** @type {WeakMap<HTMLElement, string>} redrawing the same would close its folds and lose the focus */
const shown = new WeakMap();

/** @param {Component} component */
export default function mount({ data, parentElement: parent, setTriggerValue }) {
  const { html } = unpack(data); // viz/markup.py has escaped all text in it
  if (shown.get(parent) !== html) parent.innerHTML = html;
  shown.set(parent, html);
  parent.onclick = ({ target }) => {
    const picked = target instanceof Element ? target.closest("[data-pick]") : null;
    if (!picked) return;
    setTriggerValue("event", { pick: picked.getAttribute("data-pick") });
    const reveal = picked.getAttribute("data-reveal");
    if (reveal) document.querySelector(reveal)?.scrollIntoView({ block: "nearest" });
  };
}
