// The player as a Streamlit component. It is mounted more than once a page, each mount carrying
// one message, because Streamlit resends all of a message when any of it changes.

import { el, isDark, save } from "./dom.js";
import { unpack } from "./message.js";
import { Pad } from "./pad.js";
import { Paste } from "./paste.js";
import { Player } from "./player.js";
import { Sheet } from "./sheet.js";
import { setAddress, trusts } from "./tab.js";

/** @type {Record<string, typeof Pad | typeof Paste | typeof Sheet>} */
const EDITORS = { pad: Pad, paste: Paste, sheet: Sheet };
/** @type {Record<string, Pad | Paste | Sheet>} each outlives its place in the page, with what it has yet to send */
const editors = {};

/** @type {Player | undefined} */
let player;
/** @type {Record<string, {bytes: Uint8Array, message: any, parent: HTMLElement, send: Send} | undefined>} */
const mounts = {};
let [saved, timer, written] = [0, 0, 0];

/** @param {"script" | "link"} tag @param {"src" | "href"} key @param {string} name */
function loaded(tag, key, name, props = {}) {
  const address = new URL(name, import.meta.url).href;
  return new Promise((onload, onerror) => document.head.append(el(tag, { ...props, [key]: address, onload, onerror })));
}
const styled = loaded("link", "href", "player.css", { rel: "stylesheet" });
/** @type {Promise<PlotlyLibrary>} kept here, because st.plotly_chart would overwrite window.Plotly */
const library = loaded("script", "src", "plotly.min.js").then(() => Reflect.get(window, "Plotly"));

function address() {
  const embedding = [...new URLSearchParams(location.search)].filter(([key]) => key.startsWith("embed"));
  const step = player?.root.isConnected ? [`step=${player.number}`] : [];
  const query = [mounts.aside?.message.query, ...step, String(new URLSearchParams(embedding))];
  return `${location.origin}${location.pathname}?${query.filter(Boolean).join("&")}`;
}

/** Safari refuses more than 100 changes of address in 10 seconds. */
function writeAddress() {
  clearTimeout(timer);
  const wait = written + 120 - performance.now();
  if (wait > 0) timer = setTimeout(writeAddress, wait);
  else if (mounts.aside && location.pathname.endsWith(`/${mounts.aside.message.page}`) && (address() !== location.href || !history.state?.stepmine)) {
    written = performance.now();
    setAddress(address());
  }
}

/** @type {Send} */
const send = (event) => mounts.aside?.send(event);

/** The stop that a slider was moved to, until the server shows it too. @type {{run: number, since: number} | undefined} */
let slid;
const ANSWERS_WITHIN = 3000;

/** @type {Send} */
function ask(event) {
  send(event);
  if (event.type !== "vary" || player?.aside.predict) return; // its questions come only from the server
  slid = { run: Number(event.run), since: performance.now() };
  update();
}

/** The picture for the slider's stop, if the server has yet to send it as its own. @param {string} digest the server's */
function ahead(digest) {
  const held = mounts.variants?.message;
  const waits = slid && performance.now() - slid.since < ANSWERS_WITHIN && held?.family === player?.aside.vary?.family;
  const picture = waits && slid && held ? unpack(held.pictures[slid.run]) : undefined;
  if (!picture || picture.digest === digest) slid = undefined;
  return slid && { ...picture, run: slid.run };
}

async function update() {
  if (mounts.aside?.message.digest === null) {
    player?.root.remove();
    return writeAddress();
  }
  const [Plotly] = await Promise.all([library, styled]);
  const { show, aside } = mounts;
  if (!show || !aside || show.message.digest !== aside.message.digest) return;
  player ??= Object.assign(new Player(Plotly, send, show.bytes, aside.bytes, ask), { address, onStep: writeAddress });
  if (player.root.parentNode !== show.parent) {
    const focused = /** @type {HTMLElement | null} */ (player.root.querySelector(":focus"));
    show.parent.append(player.root);
    focused?.focus();
  }
  const early = ahead(aside.message.digest);
  player.amend = (own) => (early ? { digest: early.digest, vary: own.variants?.[early.run], workings: null, models: null } : {});
  player.load(early?.body ?? show.bytes, aside.bytes, isDark(show.parent));
}

/** @param {HTMLElement} parent @param {any} message @param {Send} send */
function edit(parent, message, send) {
  const editor = (editors[message.name] ??= new EDITORS[message.kind](message));
  if (editor.root.parentNode !== parent) parent.replaceChildren(editor.root);
  editor.receive(message, send);
}

/** @param {Component} component */
export default function mount({ data, parentElement: parent, setTriggerValue }) {
  // A message starts with a short one that says what it is, so a large one is not read twice.
  const message = unpack(data);
  const bytes = message.body;
  /** @type {Send} */
  const send = (event) => setTriggerValue("event", event);
  if (message.kind in EDITORS) return void styled.then(() => edit(parent, message, send));
  if (message.kind === "aside" && !trusts(message)) return void delete mounts.aside;
  if (message.kind === "file") {
    if (message.id !== saved) save(message.name, new Blob([bytes], { type: message.type }));
    saved = message.id;
    return player?.toolbar.close();
  }
  const mounted = (mounts[message.kind] = { bytes, message, parent, send });
  update();
  // Streamlit may clean up after an earlier message once the next is already mounted.
  return () => {
    if (mounts[message.kind] === mounted) delete mounts[message.kind];
  };
}
