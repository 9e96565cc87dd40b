import { element, fill } from "./dom.js";

export const field = /** @type {HTMLInputElement} */ (element("code"));
const digits = Number(element("page").dataset.digits);

/** @type {(text: string) => string} The digits of any script, which the service converts. */
const digitsOf = (text) => text.replace(/\P{Nd}/gu, "");

/** @type {(text?: string) => string | undefined} The code in a whole SMS, which may have an amount and a time beside it. */
const codeIn = (text) => text?.match(/\p{Nd}+(?:[.,]\p{Nd}+)?/gu)?.find((run) => run === digitsOf(run) && run.length === digits);

/** The code in the field, or undefined if it is not whole. */
export function enteredCode() {
  const code = digitsOf(field.value);
  return [...code].length === digits ? code : undefined;
}

/**
 * Lets the code arrive by keypad, keyboard, paste, autofill or WebOTP.
 * @param {() => void} onWhole called when a whole code arrives at once, and so holds no slip of the finger
 */
export function acceptCode(onWhole) {
  /** @type {(text: string) => void} */
  function put(text) {
    field.value = text;
    field.removeAttribute("aria-invalid");
  }
  field.addEventListener("input", (event) => {
    field.removeAttribute("aria-invalid");
    const { inputType = "", data } = /** @type {InputEvent} */ (event);
    if (inputType.startsWith("delete") || data?.length === 1) return;
    // A keyboard's clipboard suggestion inserts a whole SMS with no paste event.
    const inserted = data ?? field.value, code = /\p{L}/u.test(inserted) && codeIn(inserted);
    if (code) put(code);
    if (code || (inputType !== "insertCompositionText" && enteredCode())) onWhole();
  });
  field.addEventListener("paste", (event) => {
    const code = codeIn(event.clipboardData?.getData("text"));
    if (!code) return;
    event.preventDefault();
    put(code);
    field.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste" }));
  });
  element("keypad").addEventListener("click", ({ target }) => {
    const key = /** @type {Element} */ (target).closest("button");
    if (key) put(key.value ? (digitsOf(field.value) + key.value).slice(0, digits) : field.value.slice(0, -1));
  });
  // WebOTP sees only an SMS that arrives after this call.
  if (!("OTPCredential" in window)) return;
  navigator.credentials.get(/** @type {CredentialRequestOptions} */ ({ otp: { transport: ["sms"] } })).then((credential) => {
    const { code } = /** @type {{code?: string}} */ (credential ?? {});
    if (!code) return;
    put(code);
    field.dispatchEvent(new Event("input"));
  }, () => {}); // dismissed or timed out: the field is still there
}

let ticker = 0;

/** @type {(ms: number) => void} Shows the wait in place of the resend button. */
export function countDown(ms) {
  const end = Date.now() + ms; // the wall clock, which runs on while a phone sleeps
  function tick() {
    const left = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    fill(element("countdown"), "time", `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
    element("countdown").hidden = !left;
    element("resend").hidden = left > 0;
    if (!left) clearInterval(ticker);
  }
  clearInterval(ticker);
  ticker = setInterval(tick, 250);
  tick();
}
