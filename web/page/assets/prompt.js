/** @import { BrowserCollector } from "/collector/v1/browser.js" */
import { element, fill, onPress } from "./dom.js";

// Each wait ends by itself, so that nobody is stuck. Three rounds of rest and lift fit in the five minutes for which an SMS is held.
const REST_MS = 15_000; // to read the instruction and find a table
const LIFT_MS = 8000; // the collector's allowance for one pickup
const SMS_MS = 20_000; // a slow SMS; one that is later still is answered at the code field

/** Returns a function that cues a pickup with no SMS. Call this from a tap, which sound needs. */
function createBuzzer() {
  const audio = window.AudioContext && new AudioContext();
  return () => {
    navigator.vibrate?.(200); // iOS has none
    if (!audio) return;
    const tone = audio.createOscillator(), volume = audio.createGain();
    tone.frequency.value = 880;
    volume.gain.value = 0.2;
    tone.connect(volume).connect(audio.destination);
    tone.start();
    tone.stop(audio.currentTime + 0.2);
  };
}

/**
 * Prepares the prompted pickups. The SMS cues the last, because its notification draws the customer away from the page.
 * @param {BrowserCollector} collector
 * @param {number} pickups
 */
export function createPrompt(collector, pickups) {
  const section = element("prompt"), buzz = pickups > 1 ? createBuzzer() : () => {};
  let skipped = false, waiting = new AbortController();

  function skip() {
    skipped = true;
    waiting.abort();
  }

  /** @type {(step: string) => void} */
  function show(step) {
    section.dataset.step = step;
    for (const text of section.querySelectorAll("div[data-step]")) text.toggleAttribute("hidden", text.getAttribute("data-step") !== step);
  }

  /** @type {(posture: BrowserCollector["atRest"], ms: number) => Promise<boolean>} */
  async function reaches(posture, ms) {
    if (skipped) return false;
    waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), ms);
    return posture({ signal: waiting.signal }).then(() => true, () => false).finally(() => clearTimeout(timer));
  }

  function cue() {
    collector.mode = "prompted"; // only now, since a login with no cue is a natural one
    history.replaceState({ mode: collector.mode }, ""); // a reload carries the recording on
    collector.cue();
  }

  /** @param {() => Promise<unknown>} send */
  async function lead(send) {
    for (let round = 1; ; round++) {
      fill(section, "round", round);
      show("rest");
      if (!await reaches(collector.atRest, REST_MS)) return send();
      cue();
      if (round === pickups) break;
      show("lift");
      buzz();
      if (!await reaches(collector.lifted, LIFT_MS)) return send();
    }
    show("buzz");
    await send();
    return reaches(collector.lifted, SMS_MS);
  }

  return {
    skip,
    /** @param {() => Promise<unknown>} send sends the SMS; it is called once, however the customer gets on */
    async run(send) {
      const skipIfHidden = () => document.hidden && skip(); // a hidden page gets no motion
      onPress("skip", skip);
      document.addEventListener("visibilitychange", skipIfHidden);
      const awake = navigator.wakeLock?.request("screen").catch(() => {}); // an untouched phone would lock
      section.hidden = false;
      element("instruction").focus();
      try {
        await lead(send);
      } finally {
        document.removeEventListener("visibilitychange", skipIfHidden);
        section.hidden = true;
        awake?.then((lock) => lock?.release());
      }
    },
  };
}
