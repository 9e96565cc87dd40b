/** @type {(id: string) => HTMLElement} An element that every stage of the page has. */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string, act: () => unknown) => void} Replaces what a button does, if this stage has it. */
export const onPress = (id, act) => document.getElementById(id)?.addEventListener("click", (event) => {
  event.preventDefault();
  act();
});

/** @type {(within: ParentNode, slot: string, value: unknown) => void} Fills a slot that the server left in a phrase. */
export const fill = (within, slot, value) => within.querySelectorAll(`[data-slot="${slot}"]`).forEach((e) => (e.textContent = String(value)));

/** @type {(name?: string, tries?: number) => void} Shows one of the server's notices, or none. */
export function notify(name, tries) {
  const { content } = /** @type {HTMLTemplateElement} */ (element("notices"));
  const notice = content.querySelector(`[data-notice="${name}"]`)?.cloneNode(true);
  element("notice").textContent = "";
  if (notice) element("notice").append(notice);
  fill(element("notice"), "tries", tries);
}

/** @type {(name: string) => void} Takes a notice down, if it is the one shown. */
export function withdraw(name) {
  if (element("notice").querySelector(`[data-notice="${name}"]`)) notify();
}

/** @type {(ms: number) => Promise<void>} */
export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
