// What is wrong with the player's layout, as a list of sentences. It reads only the page, and
// shares no code with the player.
async () => {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  const player = document.querySelector(".stepmine-player");
  const faults = [];
  const common = (a, b) => ({
    left: Math.max(a.left, b.left), right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top), bottom: Math.min(a.bottom, b.bottom),
  });
  const isThere = ({ left, right, top, bottom }) => right - left > 1 && bottom - top > 1;
  const ANYWHERE = { left: -1e9, right: 1e9, top: -1e9, bottom: 1e9 };

  // What the ancestors leave of an element: `seen` now, and `reached` by scrolling too.
  const clips = new Map();
  function clipOf(node) {
    if (!node || node === document.body) return { seen: ANYWHERE, reached: ANYWHERE };
    if (clips.has(node)) return clips.get(node);
    const { overflowX, overflowY } = getComputedStyle(node);
    let { seen, reached } = clipOf(node.parentElement);
    if (overflowX !== "visible" && !node.ownerSVGElement) {
      const box = node.getBoundingClientRect();
      seen = common(seen, box);
      reached = /auto|scroll/.test(overflowX + overflowY) ? ANYWHERE : common(reached, box);
    }
    clips.set(node, { seen, reached });
    return clips.get(node);
  }

  // A line's box is taller than its letters, and an upright one's wider.
  function inked({ left, right, top, bottom }, upright) {
    const [x, y] = upright ? [0.18 * (right - left), 0] : [0, 0.18 * (bottom - top)];
    return { left: left + x, right: right - x, top: top + y, bottom: bottom - y };
  }

  const texts = [];
  const walker = document.createTreeWalker(player.querySelector(".sm-panes"), NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    const parent = node.parentElement;
    const words = node.data.trim();
    if (!words || !parent.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const label = parent.closest("text");
    const upright = Math.abs(label?.getCTM().b ?? 0) > 0.9;
    const range = new Range();
    const rectsOf = (from, to) => {
      range.setStart(node, from);
      range.setEnd(node, to);
      return [...range.getClientRects()].map((rect) => inked(rect, upright)).filter(isThere);
    };
    const start = node.data.indexOf(words);
    const rects = rectsOf(start, start + words.length);
    const { seen, reached } = clipOf(parent);
    const isWhole = (rect) => Object.entries(common(rect, reached)).every(([side, at]) => Math.abs(at - rect[side]) < 1.5);
    let reads = words;
    if (!rects.every(isWhole)) {
      if (label) faults.push(`“${words}” is outside the picture`);
      reads = words.split("").filter((_, i) => rectsOf(start + i, start + i + 1).every(isWhole)).join("").trim();
    }
    texts.push({ words, reads, label, parent, rects: rects.map((rect) => common(rect, seen)).filter(isThere) });
  }

  // A table's rows scroll under its heading, and its columns under the first, which hide them.
  const sticks = (node) => node && (getComputedStyle(node).position === "sticky" || sticks(node.parentElement));
  const layer = (node) => (!sticks(node) ? 0 : node.closest(".sm-rows thead") ? 2 : 1);
  texts.forEach((a, i) => {
    for (const b of texts.slice(0, i)) {
      if (!a.rects.some((one) => b.rects.some((other) => isThere(common(one, other))))) continue;
      if (layer(a.parent) === layer(b.parent)) faults.push(`“${a.words}” lies on “${b.words}”`);
    }
  });

  const meanings = new Map();
  for (const { words, reads, label } of texts) {
    const shown = label ? label.textContent : reads;
    const whole = label ? (label.dataset.whole ?? shown) : words;
    const other = meanings.get(shown) ?? whole;
    if (shown && other !== whole) faults.push(`“${whole}” and “${other}” both read “${shown}”`);
    meanings.set(shown, whole);
  }

  // Plotly keeps no whole text, but a panel's two titles differ, and so do the ticks of an axis.
  const cuts = new Set();
  for (const text of player.querySelectorAll(".sm-scene .sm-chart :is([class$=title], [class$=tick])")) {
    const key = text.getAttribute("class").replace(/^[xy](\d*title)/, "$1") + text.textContent;
    if (text.matches("g[class$=title]") || !key.includes("…")) continue;
    if (cuts.has(key)) faults.push(`two of the chart's texts both read “${text.textContent}”`);
    cuts.add(key);
  }

  const screen = { left: 0, right: innerWidth, top: 0, bottom: innerHeight };
  const chart = player.querySelector(".sm-scene .sm-chart");
  const parts = {
    sentence: [player.querySelector(".sm-sentence")],
    transport: [...player.querySelectorAll(".sm-transport > *")].filter((part) => part.checkVisibility()),
    "main picture": [chart.querySelector(".nsewdrag[data-subplot=xy]") ?? player.querySelector(".sm-scene")],
  };
  for (const [name, nodes] of Object.entries(parts)) {
    const isInView = (node) => {
      const box = node.getBoundingClientRect();
      const part = common(common(box, screen), clipOf(node.parentElement).seen);
      return isThere(box) && Object.entries(part).every(([side, at]) => Math.abs(at - box[side]) < 1.5);
    };
    if (!nodes.length || !nodes.every(isInView)) faults.push(`the ${name} is not in view`);
  }
  return faults;
}
