// The player in a notebook's cell. Its frame keeps keys apart, so the notebook's own are handed on.

import { isDark } from "./dom.js";

const frame = globalThis.frameElement;
export const inNotebook = Boolean(frame?.matches(".stepmine-frame"));

/** Light or dark as the notebook is, whatever the system prefers. @param {(dark: boolean) => void} paint */
export function followTheme(paint) {
  if (!frame) return;
  const follow = () => {
    const scheme = isDark(frame) ? "dark" : "light", { style } = document.documentElement;
    if (style.colorScheme !== scheme) paint((style.colorScheme = scheme) === "dark");
  };
  new MutationObserver(follow).observe(frame.ownerDocument.body, { attributes: true });
  follow();
}

/** Running a cell, saving, and Escape if the player has nothing to close.
 * @param {import("./player.js").Player} player */
export function handOnKeys(player) {
  addEventListener("keydown", (event) => {
    const command = event.ctrlKey || event.metaKey;
    const runs = event.key === "Enter" && (command || event.shiftKey || event.altKey);
    const leaves = event.key === "Escape" && !player.toolbar.opener;
    if (player.present.on || !(runs || leaves || (command && event.key === "s"))) return;
    const cell = /** @type {HTMLElement | null | undefined} */ (frame?.closest(".jp-Cell, [tabindex]:not(.jp-Cell *)"));
    if (!cell) return;
    event.preventDefault();
    event.stopPropagation();
    cell.focus({ preventScroll: true });
    cell.dispatchEvent(new KeyboardEvent("keydown", event));
  }, true);
}
