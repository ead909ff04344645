// An exported page, or a notebook's cell: one screen.

import { followTheme, handOnKeys, inNotebook } from "./notebook.js";
import { Screens } from "./screens.js";

/** @param {Started} started its data is the screen's name */
export default async function start(started) {
  const screens = new Screens(document.querySelector("main") ?? document.body, started);
  const dark = matchMedia("(prefers-color-scheme: dark)");
  if (inNotebook) followTheme((on) => screens.paint(on));
  else (dark.onchange = () => screens.paint(dark.matches))();
  const asked = new URLSearchParams(location.hash.slice(1));
  await screens.open(started.data, { preset: asked.get("preset"), step: Number(asked.get("step")) || undefined });
  // So that a reload, or the address passed on, shows the same preset and step.
  let timer = 0;
  const address = () => history.replaceState(null, "", `#preset=${screens.preset}&step=${screens.player?.number}`);
  if (screens.views.length > 1 && location.protocol !== "about:") screens.onStep = () => (clearTimeout(timer), (timer = setTimeout(address, 150)));
  if (inNotebook && screens.player) handOnKeys(screens.player);
}
