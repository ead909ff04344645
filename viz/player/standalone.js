// Starts a page that has no server behind it. This is a plain script, because the modules come
// compressed, and must be named in an import map before any is loaded.

(async () => {
  const { parts, folder, names, entry, data } = JSON.parse(document.getElementById("parts")?.textContent ?? "");

  /** @param {BlobPart} code */
  const address = (code) => URL.createObjectURL(new Blob([code], { type: "text/javascript;charset=utf-8" }));
  /** @param {string} tag @param {object} props */
  const add = (tag, props) => document.head.appendChild(Object.assign(document.createElement(tag), props));
  /** @param {string} src @returns {Promise<HTMLElement>} */
  const script = (src) => new Promise((resolve, reject) => {
    const node = add("script", { src, onload: () => resolve(node), onerror: () => reject(new Error(`${src} could not be loaded.`)) });
  });

  /** A part's own file is a script, since a page on disk may not fetch. @param {string} name */
  async function filed(name) {
    const node = await script(`${folder}${name}.js`);
    node.remove();
    return Reflect.get(node, "content");
  }

  /** @param {string} name */
  async function part(name) {
    const letters = atob(parts[name] ?? (await filed(name)));
    const zipped = new Uint8Array(letters.length);
    for (let i = 0; i < zipped.length; i++) zipped[i] = letters.charCodeAt(i);
    return new Uint8Array(await new Response(new Blob([zipped]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  }

  const [plotly, player] = await Promise.all([part(names.plotly), part(names.player)]);
  /** @type {{style: string, modules: Record<string, string>}} */
  const { style, modules } = JSON.parse(new TextDecoder().decode(player));
  const imports = Object.fromEntries(Object.entries(modules).map(([name, code]) => [name, address(code)]));
  add("style", { textContent: style });
  add("script", { type: "importmap", textContent: JSON.stringify({ imports }) });
  await script(address(plotly));
  await (await import(entry)).default({ Plotly: Reflect.get(window, "Plotly"), part, data });
})();
