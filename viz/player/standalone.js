// The player in an exported page, with no server behind it. This is a plain script, because the
// modules come compressed, and must be named in an import map before any is loaded.

(async () => {
  const parts = JSON.parse(document.getElementById("parts")?.textContent ?? "");

  /** @param {string} name */
  function part(name) {
    const zipped = Uint8Array.from(atob(parts[name]), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip")));
  }
  /** @param {BlobPart} code */
  const address = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript;charset=utf-8" }));
  /** @param {string} tag @param {object} props */
  const add = (tag, props) => document.head.append(Object.assign(document.createElement(tag), props));

  const [plotly, show, aside] = await Promise.all(["plotly", "show", "aside"].map((name) => part(name).arrayBuffer()));
  /** @type {{style: string, modules: Record<string, string>}} */
  const { style, modules } = await part("player").json();
  const imports = Object.fromEntries(Object.entries(modules).map(([name, code]) => [name, address(code)]));
  add("style", { textContent: style });
  add("script", { type: "importmap", textContent: JSON.stringify({ imports }) });
  await new Promise((onload) => add("script", { src: address(plotly), onload }));
  if (!aside.byteLength) return (await import("./stills.js")).drawStills(Reflect.get(window, "Plotly"), new Uint8Array(show));
  const { Player } = await import("./player.js");
  const { inNotebook, followTheme, handOnKeys } = await import("./notebook.js");

  const player = new Player(Reflect.get(window, "Plotly"), null, new Uint8Array(show), new Uint8Array(aside));
  document.querySelector("main")?.append(player.root);
  const paint = (/** @type {boolean} */ dark) => player.load(player.bytes.show, player.bytes.aside, dark);
  if (inNotebook) {
    handOnKeys(player);
    followTheme(paint);
  } else {
    const dark = matchMedia("(prefers-color-scheme: dark)");
    dark.onchange = () => paint(dark.matches);
    paint(dark.matches);
  }
})();
