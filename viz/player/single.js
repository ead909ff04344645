// An exported page, or a notebook's cell: one screen.

import { followTheme, handOnKeys, inNotebook } from "./notebook.js";
import { Screens } from "./screens.js";

/** @param {Started} started its data is the screen's name */
export default async function start(started) {
  const screens = new Screens(document.querySelector("main") ?? document.body, started);
  const dark = matchMedia("(prefers-color-scheme: dark)");
  if (inNotebook) followTheme((on) => screens.paint(on));
  else (dark.onchange = () => screens.paint(dark.matches))();
  await screens.open(started.data);
  if (inNotebook && screens.player) handOnKeys(screens.player);
}
