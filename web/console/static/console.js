// Keyboard movement and live forms. Every page works without this.

/** Moves the focus to the link in the next or previous row. @param {number} by */
function move(by) {
  const links = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-rows] tbody .user a")]);
  const at = links.findIndex((link) => link.closest("tr")?.contains(document.activeElement));
  links[Math.max(0, Math.min(links.length - 1, at + by))]?.focus();
}

/** @type {Record<string, () => void>} */
const keys = {
  j: () => move(1),
  k: () => move(-1),
  x: () => /** @type {HTMLElement | null | undefined} */ (document.activeElement?.closest("tr")?.querySelector("[type=checkbox]"))?.click(),
};

document.addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  // An element with data-key is focused by that key. A link or a radio button is clicked too.
  const target = /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${CSS.escape(event.key)}"]`));
  if (!target && !keys[event.key]) return;
  event.preventDefault();
  target?.focus();
  if (target?.matches("a, [type=radio]")) target.click();
  keys[event.key]?.();
});

document.querySelector("[data-tick-all]")?.addEventListener("change", (event) => {
  const all = /** @type {HTMLInputElement} */ (event.target);
  for (const box of all.form?.querySelectorAll("input") ?? []) {
    if (box.name === "case") box.checked = all.checked;
  }
});

/** Replaces one element with its twin from the page that a form would load. @param {HTMLFormElement} form */
function makeLive(form) {
  const id = String(form.dataset.live);
  let pending = new AbortController();
  form.addEventListener("input", async () => {
    const query = new URLSearchParams();
    for (const input of form.querySelectorAll("input")) {
      query.set(input.name, input.value);
      input.closest("label")?.querySelector("output")?.replaceChildren(input.value);
    }
    pending.abort();
    const { signal } = (pending = new AbortController());
    try {
      const text = await (await fetch(`?${query}`, { signal })).text();
      const fresh = new DOMParser().parseFromString(text, "text/html").getElementById(id);
      if (!fresh) throw new Error("the page has changed");
      document.getElementById(id)?.replaceChildren(...fresh.childNodes);
      history.replaceState(null, "", `?${query}`);
    } catch {
      if (!signal.aborted) form.submit();
    }
  });
}

for (const form of document.forms) {
  if (form.dataset.live) makeLive(form);
}

export {};
