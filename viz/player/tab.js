// What a browser tab keeps for its visitor, and hands to a new session after a reload or a restart
// of the server. It is all in sessionStorage and in this page's memory, so it ends with the tab.

import { unpack } from "./message.js";
import { Outbox, RESTORING, app, isConnected, isIdle } from "./outbox.js";

/** @typedef {{session: string, secret: string, memory: {files: Record<string, string>}}} Kept */
/** @typedef {{session: string, greeted: boolean}} Speaker */
/** @typedef {Kept & Speaker & {id: number, heard: string | null, waiting: boolean, wanted: string | null}} TabMessage */

/** Browsers allow about five million characters, and base64 adds a third. */
const LARGEST_STORED = 3 * 2 ** 20;
/** The frames of a slide show share one storage. */
const KEY = `stepmine${[...Array(parent.length).keys()].find((i) => parent[i] === window) ?? ""}`;

/** Storage may be full, or forbidden in another site's frame.
 * @template T @param {(storage: Storage) => T} action */
function stored(action) {
  try {
    return action(sessionStorage);
  } catch {
    return null;
  }
}

/** When there is no room, the files that were used longest ago give way. @param {string} key @param {string} text */
function store(key, text) {
  const files = Object.keys(kept?.memory.files ?? {}).map((fingerprint) => `${KEY} ${fingerprint}`);
  const older = files.includes(key) ? files.slice(0, files.indexOf(key)) : files;
  for (const victim of [...older, ""]) {
    if (stored((storage) => storage.setItem(key, text)) !== null) return;
    stored((storage) => storage.removeItem(victim));
  }
}

/** @type {Kept | null} */
let kept = stored((storage) => JSON.parse(storage[KEY]));
/** @type {TabMessage | undefined} */
let latest;
/** @type {Map<string, Promise<Blob | null>>} by fingerprint */
const copies = new Map();
const outbox = new Outbox(() => true);
/** Whether this tab wrote the address. If not, it is a link that the visitor has just opened. */
let isOwnAddress = Boolean(history.state?.stepmine);
let sending = false;

/** A session that has not yet heard from this tab may show an outdated link. @param {Speaker} speaker */
export const trusts = ({ session, greeted }) => greeted || !kept || kept.session === session;

/** @param {string} address */
export function setAddress(address) {
  isOwnAddress = true;
  history.replaceState({ stepmine: true }, "", address);
}

/** @param {string} query @param {RequestInit} request */
const shelf = (query, request = {}) =>
  fetch(`stepmine-files?${query}`, { ...request, headers: { "Stepmine-Tab": kept?.secret ?? "" } });

/** Gives the server a file. Resolves to its fingerprint. @param {string} name @param {Blob} body */
export async function shelve(name, body) {
  const answer = await shelf(`name=${encodeURIComponent(name)}`, { method: "PUT", body });
  if (!answer.ok) throw new Error(answer.statusText);
  return answer.text();
}

/** @param {string} fingerprint */
async function copyOf(fingerprint) {
  const key = `${KEY} ${fingerprint}`;
  const text = stored((storage) => storage.getItem(key));
  if (text !== null) return new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
  const answer = await shelf(`fingerprint=${fingerprint}`);
  if (answer.status !== 200) return null;
  const blob = await answer.blob();
  if (blob.size <= LARGEST_STORED) {
    const address = await new Promise((resolve) => {
      Object.assign(new FileReader(), { onload: (/** @type {any} */ event) => resolve(event.target.result) }).readAsDataURL(blob);
    });
    if (kept?.memory.files[fingerprint]) store(key, address.split(",")[1]);
  }
  return blob;
}

/** @param {Kept} message */
function keep({ session, secret, memory }) {
  for (const fingerprint of Object.keys(kept?.memory.files ?? {}).filter((old) => !(old in memory.files))) {
    copies.delete(fingerprint);
    stored((storage) => storage.removeItem(`${KEY} ${fingerprint}`));
  }
  kept = { session, secret, memory };
  store(KEY, JSON.stringify(kept));
  for (const fingerprint of Object.keys(memory.files).filter((file) => !copies.has(file))) {
    copies.set(fingerprint, copyOf(fingerprint).catch(() => (copies.delete(fingerprint), null)));
  }
}

/** @param {string} fingerprint @param {string} name */
async function resend(fingerprint, name) {
  sending = true;
  const copy = await copies.get(fingerprint);
  if (copy) await shelve(name, copy).catch(() => {}); // the server then asks the visitor for it
  else copies.delete(fingerprint);
  outbox.post({ type: "resent", fingerprint });
  sending = false;
}

function greet() {
  outbox.post({ type: "hello", kept, address: location.search.slice(1), isOwnAddress });
}

// After a reconnection Streamlit waits for a click, which a new session would not understand.
let connected = true;
const watcher = new MutationObserver(() => {
  if (isConnected() && !connected) {
    document.body.classList.add(RESTORING);
    greet();
  }
  connected = isConnected();
  if (isIdle() && !outbox.pending) document.body.classList.remove(RESTORING);
});
// A page that the browser kept frozen knows nothing of what the tab has done since.
addEventListener("pageshow", (event) => event.persisted && location.reload());

/** @param {Component} component */
export default function mount({ data, setTriggerValue }) {
  /** @type {TabMessage} */
  const message = unpack(data);
  if (message.session === latest?.session && message.id <= latest.id) return;
  latest = message;
  watcher.observe(/** @type {HTMLElement} */ (app()), { attributes: true });
  if (!outbox.receive(message, (event) => setTriggerValue("event", event))) return;
  if (isIdle()) document.body.classList.remove(RESTORING);
  if (!trusts(message) || (message.waiting && !message.greeted && !message.wanted)) return greet();
  keep(message);
  if (message.wanted && !sending) resend(message.wanted, message.memory.files[message.wanted]);
}
