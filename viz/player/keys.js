// Which keys are the player's, and which belong to the control that has the focus.

const SCROLLS = "textarea, [contenteditable], [role=listbox], [role=menu], [role=grid], [role=dialog], [role=combobox][aria-expanded=true], [data-testid=stDataFrame]";
const EVERY_KEY = `input[type=range], select, [role=slider], ${SCROLLS}`;
const TYPING = "input:not([type=checkbox], [type=radio], [type=file]), [role=combobox]";
const ARROWS = "input[type=radio], [role=radio], [role=radiogroup], [role=toolbar], [role=tab], [role=application]";
const SPACE = "button, summary, input, [role=button]";
const CLICKER = ["PageUp", "PageDown"];

/** Whether the focused control has its own use for this key. @param {KeyboardEvent} event */
function isTaken(event) {
  const target = event.composedPath()[0];
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return true;
  if (!(target instanceof Element)) return false;
  if (CLICKER.includes(event.key) || event.key === "Escape") return Boolean(target.closest(SCROLLS));
  const letter = event.key.length === 1;
  if (target.closest(EVERY_KEY)) return !(letter && target.matches(".sm-scrubber, .sm-sliders input"));
  return Boolean(target.closest(TYPING) ?? (event.key === " " ? target.closest(SPACE) : !letter && target.closest(ARROWS)));
}

/** @param {HTMLElement} root the keys work while it is in the page @param {Record<string, () => void>} actions */
export function listen(root, actions) {
  // A clicker's keys are heard on their way down, or the slider that was last moved would act on them.
  for (const capture of [true, false]) {
    addEventListener("keydown", (event) => {
      const action = actions[event.key?.length === 1 ? event.key.toLowerCase() : event.key];
      if (!action || capture !== CLICKER.includes(event.key) || !root.isConnected || isTaken(event)) return;
      event.preventDefault();
      if (capture) event.stopPropagation();
      action();
    }, capture);
  }
}
