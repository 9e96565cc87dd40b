/** @import * as T from "./types/core.js" */
/** @import { TacitError } from "./client.js" */
import { createClient, inDoubt } from "./client.js";
import { createRecording } from "./recording.js";

const FIRST_READING_MS = 1000; // sixty events at a browser's rate
const IDENTITY_MS = 3000; // storage can hang without failing
const MOST_RADIOS = 100; // of each kind, strongest first

/** @type {(bytes: ArrayBuffer | Uint8Array) => string} */
const base64url = (bytes) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes))).replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");

/** @type {<V>(ms: number, work: Promise<V>) => Promise<V | undefined>} Gives undefined for work that is late or fails. */
export const within = (ms, work) => new Promise((resolve) => {
  const timer = setTimeout(resolve, ms);
  work.then(resolve, () => resolve(undefined)).then(() => clearTimeout(timer));
});

/** @type {<R extends {rssi?: number}>(scan: R[]) => R[]} */
const strongest = (scan) => [...scan].sort((a, b) => (b.rssi ?? -127) - (a.rssi ?? -127)).slice(0, MOST_RADIOS);

/**
 * The collector that every platform shares, and the sink for the platform's own touch handlers.
 * @param {T.Options} options
 * @param {T.Platform} platform
 */
export function createCore({ url, token, mode = "natural", sources = [], onUploadError }, platform) {
  if (typeof url !== "string" || !url) throw new TypeError("url must be Tacit's address, as a string");
  if (/\/v1\/*$/.test(url)) throw new TypeError("url must not end in /v1");
  if (typeof token !== "string" || !token.includes(".")) throw new TypeError("token must be the verification's device_token");
  const verification = token.split(".")[0];
  const call = createClient(url, token);
  /** @type {T.Recording | undefined} */
  let recording;
  /** @type {Promise<T.Identity | undefined> | undefined} */
  let identity;
  /** @type {{ends: (() => void)[], started?: Promise<unknown>} | undefined} Set while sensors are on. */
  let run;
  /** @type {Record<string, unknown>} */
  let surroundings = {};
  /** @type {Record<string, string>} */
  const reasons = {};
  /** @type {Set<string>} */
  const working = new Set();
  /** @type {Set<() => void>} */
  const waiters = new Set();
  /** @type {{code: string, key: string} | undefined} A guess whose reply has not come. */
  let guess;
  let motionSent = false;

  const live = () => run && recording;
  const wake = () => waiters.forEach((waiter) => waiter());
  const sensors = () => ({
    working: [...working],
    unavailable: Object.fromEntries(Object.entries(reasons).filter(([name]) => !working.has(name))),
  });

  /** @type {(name: string, value: unknown) => void} */
  function note(name, value) {
    if (!run) return;
    surroundings[name] = value;
    working.add(name);
  }

  /** @type {(done: () => boolean, signal?: AbortSignal) => Promise<void>} */
  const until = (done, signal) => new Promise((resolve, reject) => {
    function waiter() {
      if (signal?.aborted || !run) reject(signal?.reason ?? Object.assign(new Error("not recording"), { name: "AbortError" }));
      else if (done()) resolve();
      else return;
      waiters.delete(waiter);
      signal?.removeEventListener("abort", waiter);
    }
    waiters.add(waiter);
    signal?.addEventListener("abort", waiter);
    waiter();
  });

  /** @type {Omit<T.Sink, "onStop">} */
  const sink = {
    motion(sensor, t, x, y, z) {
      if (!run || ![t, x, y, z].every(Number.isFinite)) return;
      recording?.motion(sensor, t, /** @type {number[]} */ ([x, y, z]));
      working.add(sensor);
      wake();
    },
    location(fix) {
      if (run && recording) recording.kept.location = fix;
      note("location", fix);
    },
    wifi: (scan) => note("wifi", strongest(scan)),
    bluetooth: (scan) => note("bluetooth", strongest(scan)),
    key: (t, touch) => live()?.key(t, touch) ?? (() => {}),
    swipe: (points) => live()?.swipe(points),
    unavailable(name, reason) {
      if (run) reasons[name] = reason;
      wake();
    },
  };

  /** @param {T.Source} source */
  async function open(source) {
    const mine = run;
    for (const name of source.sensors) reasons[name] = "pending";
    const pending = () => source.sensors.filter((name) => sensors().unavailable[name] === "pending");
    try {
      await source.start({ ...sink, onStop: (end) => void (run === mine ? run?.ends.push(end) : end()) });
    } catch {
      for (const name of pending()) reasons[name] = "error";
    }
    const silent = () => pending().filter((name) => name === "accelerometer" || name === "gyroscope");
    await within(FIRST_READING_MS, until(() => !silent().length));
    for (const name of silent()) reasons[name] = "silent";
  }

  /** @param {Record<string, string>} omit the parts to leave out, each with its reason or "" */
  async function pack(omit) {
    const sealed = resume()?.seal(collector.mode);
    if (!sealed) throw new Error("there is no evidence before start(), or after a decline or a right code");
    const { mode, cues, ...series } = sealed;
    const { id, signer } = (await identity) ?? {};
    const { unavailable } = sensors();
    /** @type {Record<string, unknown>} */
    const parts = { ...surroundings };
    for (const [name, list] of Object.entries(series)) {
      if (!list.length) continue;
      parts[name] = list;
      delete unavailable[name];
    }
    for (const [name, reason] of Object.entries(omit)) {
      if (reason && parts[name]) unavailable[name] = reason;
      delete parts[name];
    }
    const write = (/** @type {object} */ lacking) => JSON.stringify({
      device: { ...platform.device, id },
      capture: { platform: platform.name, mode, cues, unavailable: { ...unavailable, ...lacking } },
      ...parts,
    });
    if (!id || !signer) return { body: write(id ? { proof: "unsupported" } : { device_id: "no_storage" }) };
    const body = write({});
    try {
      const signature = await signer.sign(new TextEncoder().encode(`tacit-proof-v1\n${verification}\n${body}`));
      return { body, proof: `${base64url(signer.publicKey)}.${base64url(signature)}` };
    } catch {
      return { body: write({ proof: "error" }) };
    }
  }

  /** Sends what it can: without a part that is refused, or without the bulky motion, the device is still known. */
  async function upload() {
    /** @type {Record<string, string>} */
    const omit = motionSent ? { motion: "" } : {};
    for (let once = false; resume(); once = true) {
      const { body, proof } = await pack(omit);
      try {
        await call("evidence", { body, once, headers: proof ? { "Tacit-Proof": proof } : {} });
        motionSent ||= !omit.motion;
        return;
      } catch (thrown) {
        const error = /** @type {TacitError} */ (thrown);
        Promise.resolve(error).then(onUploadError);
        const part = inDoubt(error) || error.status === 413 ? "motion" : error.field?.match(/^(motion|location|wifi|bluetooth|keys|swipes)/)?.[0];
        if (!part || part in omit) return;
        omit[part] = inDoubt(error) ? "upload_failed" : "refused";
      }
    }
  }

  /** Takes up what was recorded before a reload. Only start() may begin afresh. */
  function resume(afresh = false) {
    const draft = platform.drafts?.take(verification);
    if (draft || afresh) recording ??= (platform.record ?? createRecording)(draft);
    if (draft?.location) {
      surroundings.location ??= draft.location;
      working.add("location");
    }
    if (recording) identity ??= within(IDENTITY_MS, platform.identity());
    return recording;
  }

  function discard() {
    collector.stop();
    [recording, surroundings, motionSent] = [undefined, {}, false];
    working.clear();
  }

  /** @type {T.Collector} */
  const collector = {
    get mode() {
      return mode;
    },
    set mode(value) {
      if (value !== "natural" && value !== "prompted") throw new TypeError(`mode must be "natural" or "prompted", not "${value}"`);
      mode = value;
    },
    async start() {
      if (!run) {
        const kept = resume(true)?.kept;
        run = { ends: kept && platform.drafts ? [platform.drafts.keep(verification, kept)] : [] };
        // Nothing is awaited before this: iOS asks for motion only within the tap.
        run.started = Promise.all([...platform.sources, ...sources].map(open));
      }
      await run.started;
      return sensors();
    },
    stop() {
      const ends = run?.ends ?? [];
      run = undefined;
      platform.drafts?.take(verification);
      for (const end of ends) (async () => end())().catch(() => {}); // one source must not keep the others on
      wake();
    },
    atRest: ({ signal } = {}) => until(() => recording?.posture.state === "resting", signal),
    lifted: ({ signal } = {}) => until(() => recording?.posture.state === "lifted", signal),
    cue: () => live()?.cue(),
    consent(consent, wording) {
      if (!consent) discard();
      return call("consent", { body: JSON.stringify({ consent, consent_wording: wording }) });
    },
    ready: () => call("ready"),
    resend: () => call("resend", { once: true }),
    status: () => call("status"),
    evidence: () => pack({}),
    async check(code) {
      await upload();
      if (guess?.code !== code) guess = { code, key: platform.randomId() };
      try {
        const status = await call("check", { body: JSON.stringify({ code }), headers: { "Idempotency-Key": guess.key } });
        discard();
        return status;
      } catch (error) {
        if (!inDoubt(/** @type {TacitError} */ (error))) guess = undefined;
        throw error;
      }
    },
  };
  collector.mode = mode; // the setter checks it
  return { collector, sink };
}
