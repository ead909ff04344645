// The exercise page: keeps what is typed over a reload, and saves it as a hand-in (hand_in.py).

/** Storage may be forbidden, as in a frame. @param {() => string | null | void} action */
function stored(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

for (const form of document.forms) {
  const blank = JSON.parse(form.dataset.blank ?? "");
  const key = `stepmine-hand-in ${blank.check}`;
  const fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("input, select")]);
  const [student, ...answers] = fields;
  // Chromium may give a page on disk an empty storage that keeps nothing, if asked before a frame.
  requestAnimationFrame(() => {
    const kept = JSON.parse(stored(() => localStorage.getItem(key)) || "[]");
    fields.forEach((field, i) => (field.value = kept[i] ?? field.value));
  });
  form.addEventListener("input", () => stored(() => localStorage.setItem(key, JSON.stringify(fields.map((field) => field.value)))));
  form.addEventListener("reset", (event) => (confirm("Clear these answers from this device?") ? stored(() => localStorage.removeItem(key)) : event.preventDefault()));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.querySelector(".save")?.addEventListener("click", () => {
    if (!form.reportValidity()) return;
    const given = Object.fromEntries(answers.map((field) => [field.dataset.question, field.value]));
    const file = new Blob([JSON.stringify({ ...blank, student: student.value, answers: given }, null, 1)], { type: "application/json" });
    const download = `${student.value} ${blank.homework}`.replace(/[^\p{L}\p{N}]+/gu, "-") + ".json";
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
  });
}

const chooser = /** @type {HTMLSelectElement | null} */ (document.querySelector("#sheet"));
if (chooser) {
  const show = () => document.querySelectorAll("article").forEach((sheet) => sheet.classList.toggle("other", Boolean(chooser.value) && sheet.dataset.sheet !== chooser.value));
  chooser.addEventListener("change", () => (show(), stored(() => history.replaceState(null, "", `#${chooser.value}`))));
  chooser.value = location.hash.slice(1);
  if (chooser.selectedIndex < 0) chooser.value = "";
  show();
}
