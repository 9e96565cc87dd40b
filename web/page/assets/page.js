// Adds the recording to a page whose forms already work. Whatever ends a verification is shown by loading the page again.
/** @import { DeviceStatus, TacitError } from "/collector/v1/browser.js" */
import { element, notify, onPress, pause, withdraw } from "./dom.js";
import { acceptCode, countDown, enteredCode, field } from "./entry.js";
import { createPrompt } from "./prompt.js";

const FOLLOW_MS = 2000; // another device may end the login, or a gateway refuse an SMS that has just gone
const WATCH_MS = 10_000; // a lone phone waits only on an expiry, a cancellation or a delivery report
const FIX_MS = 2000; // the most that a check waits for a position

/** @type {Record<string, string>} */
const NOTICES = { offline: "offline", "too-many-sends": "cannot_send", "sending-paused": "cannot_send" };
const ENDINGS = ["unauthorized", "not-found", "not-pending", "blocked", "locked"];

const page = element("page"), form = /** @type {HTMLFormElement} */ (element("check"));
const { token = "", self = "", pickups, resendMs } = page.dataset;
const service = new URL("../..", import.meta.url).href;
const onDesktop = Boolean(document.getElementById("handoff")?.offsetParent);
const twoDevices = onDesktop || new URLSearchParams(location.search).has("via");

/** The keypad exists to give touch positions, so only a touch screen that may record gets it. */
const offerKeypad = () => (element("keypad").hidden = !matchMedia("(pointer: coarse)").matches);

import(`${service}collector/v1/browser.js`).then(enhance);

/** @param {typeof import("/collector/v1/browser.js")} library */
function enhance({ createCollector }) {
  const collector = createCollector({ url: service, token, mode: history.state?.mode });
  let agreed = page.dataset.consent === "agreed", busy = false, leaving = false;
  /** @type {ReturnType<typeof createPrompt> | undefined} */
  let prompt;
  /** @type {Promise<void>} The customer's actions run one after another. */
  let queue = Promise.resolve();

  function reload() {
    if (leaving) return;
    leaving = true;
    collector.stop();
    location.replace(self);
  }

  /** @param {TacitError} error */
  function explain({ code, attemptsLeft, retryAfter = 0 }) {
    if (ENDINGS.includes(code) || attemptsLeft === 0) return reload();
    if (code === "resend-too-soon") return countDown(retryAfter * 1000);
    if (code !== "wrong-code") return notify(NOTICES[code] ?? "trouble");
    notify("wrong", attemptsLeft);
    field.value = "";
    field.setAttribute("aria-invalid", "true");
  }

  /** @param {() => Promise<unknown>} action */
  function perform(action) {
    busy = true;
    page.setAttribute("aria-busy", "true");
    notify();
    const mine = queue = queue.then(action).then(() => {}, explain).then(() => {
      busy = queue !== mine;
      page.setAttribute("aria-busy", String(busy));
    });
    return mine;
  }

  /** Must be called within the tap, or iOS refuses motion. */
  function record() {
    offerKeypad();
    return collector.start();
  }

  /** @param {string} button the one with which the customer agreed to the terms on the screen */
  function agree(button) {
    const wording = `${element("terms").innerText}\n[${element(button).innerText}]`.replace(/\n+/g, "\n");
    return async () => {
      if (agreed) return;
      await collector.consent(true, wording).catch((error) => {
        collector.stop();
        throw error;
      });
      agreed = true;
    };
  }

  /** @param {DeviceStatus} status */
  function noteSent({ resend_in = 0, send_failed = false }) {
    countDown(resend_in * 1000);
    noteDelivery(send_failed);
    setTimeout(look, FOLLOW_MS);
  }

  /** @param {boolean} failed whether the latest SMS is known not to arrive */
  function noteDelivery(failed) {
    [element("unsent").hidden, element("sent").hidden] = [!failed, failed];
    field.setAttribute("aria-describedby", `${failed ? "unsent" : "sent"} notice`);
    if (!failed) return;
    withdraw("resent");
    prompt?.skip(); // no buzz will come
  }

  /** @param {boolean} prompted */
  function begin(prompted) {
    if (busy) return;
    const consent = prompted || agreed ? agree(prompted ? "begin" : "plain") : undefined;
    const started = consent && record();
    prompt = prompted && Number(pickups) ? createPrompt(collector, Number(pickups)) : undefined;
    perform(async () => {
      await consent?.();
      const send = async () => leaving || noteSent(await collector.ready());
      // A sensor that is merely silent may be slow to wake.
      const moves = started && [undefined, "silent"].includes((await started).unavailable.accelerometer);
      const [intro, entry] = [element("intro"), element("entry")];
      try {
        intro.hidden = Boolean(moves && prompt);
        await (moves && prompt ? prompt.run(send) : send());
      } catch (error) {
        intro.hidden = false;
        throw error;
      }
      [intro.hidden, entry.hidden] = [true, false];
      // The phone's own keyboard would cover the keypad.
      (element("keypad").hidden ? field : element("entry-title")).focus();
    });
  }

  let checking = false;
  async function check() {
    const code = enteredCode();
    if (checking) return;
    if (!code) {
      field.setAttribute("aria-invalid", "true");
      return notify("incomplete");
    }
    checking = true;
    prompt?.skip();
    if (agreed) record();
    await perform(async () => {
      const deadline = Date.now() + FIX_MS;
      while (agreed && (await collector.start()).unavailable.location === "pending" && Date.now() < deadline) await pause(100);
      await collector.check(code);
      reload();
    });
    checking = leaving;
  }

  /** @param {DeviceStatus} status */
  function follow({ status, attempts_left, send_failed = false }) {
    withdraw("offline");
    if (!["waiting", "pending"].includes(status) || attempts_left === 0) return reload();
    noteDelivery(send_failed);
    if (!onDesktop || status !== "pending" || document.body.dataset.stage !== "waiting") return;
    if (send_failed) return reload(); // the next stage has the button that resends
    [element("scan").hidden, element("following").hidden] = [true, false];
  }

  function look() {
    const prompting = document.getElementById("prompt")?.hidden === false; // busy, but only waiting on the customer
    if ((busy && !prompting) || leaving) return;
    collector.status().then(follow, (error) => (error.code === "offline" || ENDINGS.includes(error.code)) && explain(error));
  }

  collector.watchInput(field);
  collector.watchKeypad(element("keypad"));
  collector.watchSwipes(document.body);
  // Someone with the terms still before them gets the time to answer.
  acceptCode(() => document.getElementById("offer") || check());
  countDown(Number(resendMs));

  onPress("begin", () => begin(true));
  onPress("plain", () => begin(false));
  onPress("resend", () => busy || perform(async () => {
    noteSent(await collector.resend());
    notify("resent");
    element("entry-title").focus();
  }));
  /** @param {() => Promise<unknown>} answer */
  const settleOffer = (answer) => perform(async () => {
    await answer();
    element("offer").remove();
    element("entry-title").focus();
  });
  onPress("agree", () => busy || (record(), settleOffer(agree("agree"))));
  onPress("dismiss", () => busy || settleOffer(() => collector.consent(false)));
  document.getElementById("decline")?.addEventListener("click", () => collector.stop());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    check();
  });

  // With consent standing and the SMS gone there is no button to start on. Recording starts with the first use of the
  // code form, or at once on a phone that gives motion without a tap.
  if (agreed && document.body.dataset.stage === "sent") {
    offerKeypad();
    for (const use of ["click", "keydown"]) form.addEventListener(use, () => leaving || record(), { once: true });
    if (!onDesktop) {
      const name = /** @type {PermissionName} */ ("accelerometer");
      navigator.permissions?.query({ name }).then(({ state }) => void (state === "granted" && record()), () => {});
    }
  }

  if (!twoDevices) setTimeout(look, FOLLOW_MS);
  setInterval(look, twoDevices ? FOLLOW_MS : WATCH_MS);
  document.addEventListener("visibilitychange", () => document.hidden || look());
  addEventListener("online", look);
  addEventListener("offline", () => notify("offline"));
  page.dataset.ready = "";
}
