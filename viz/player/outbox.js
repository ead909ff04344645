// Events that must arrive. Streamlit drops one if another follows too soon, or the server is away.

/** Streamlit shows its state only as attributes of the page. */
export const app = () => /** @type {HTMLElement | null} */ (document.querySelector("[data-testid=stApp]"));
export const isConnected = () => app()?.dataset.testConnectionState === "CONNECTED";
export const isIdle = () => isConnected() && app()?.dataset.testScriptState === "notRunning";
export const RESTORING = "app-restoring";

/** Repeats its latest event until the server says that it has heard it. So each event must stand
 * for all before it, as a whole table does. */
export class Outbox {
  /** @type {(Parameters<Send>[0] & {id: string}) | undefined} */ pending;
  /** @type {Send} */ send = () => {};

  /** @param {() => boolean} isOpen whether anything is there to hear */
  constructor(isOpen) {
    this.isOpen = isOpen;
    setInterval(() => isIdle() && this.flush(), 1000);
  }

  /** For a component that is only heard while it is on the page, and in a session that knows the tab.
   * @param {HTMLElement} root */
  static of(root) {
    return new Outbox(() => root.isConnected && !document.body.classList.contains(RESTORING));
  }

  /** @param {Parameters<Send>[0]} event */
  post(event) {
    this.pending = { ...event, id: Math.random().toString(36) };
    this.flush();
  }

  flush() {
    if (this.pending && isConnected() && this.isOpen()) this.send(this.pending);
  }

  /** Whether the server is up to date. @param {{heard: string | null}} message @param {Send} send */
  receive({ heard }, send) {
    this.send = send;
    if (this.pending?.id === heard) this.pending = undefined;
    return !this.pending;
  }
}
