// Saves a verdict by keyboard, and keeps its note in this tab until it is saved,
// so that revealing the number or signing in again does not lose it.

const form = /** @type {HTMLFormElement | null} */ (document.querySelector("form[data-draft]"));
const note = form?.querySelector("textarea");

if (form && note) {
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.requestSubmit();
    }
    // The shortcuts are off while a field has the focus.
    if (event.key === "Escape") form.querySelector("button")?.focus();
  });

  const key = `tacit note ${form.dataset.draft}`;
  if (new URLSearchParams(location.search).get("done") === "verdict") {
    sessionStorage.removeItem(key);
    history.replaceState(null, "", location.pathname);
  }
  note.value ||= sessionStorage.getItem(key) ?? "";
  note.addEventListener("input", () => sessionStorage.setItem(key, note.value));
}

export {};
