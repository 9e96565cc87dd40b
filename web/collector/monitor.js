/** @import * as T from "./types/core.js" */
import { createClient, inDoubt, TacitError } from "./client.js";
import { createCore, within } from "./core.js";
import { createRecording } from "./recording.js";
import { createCutter, partsOf, WINDOW_MS } from "./windows.js";

const MOTION = ["accelerometer", "gyroscope"];
const FINAL = [401, 403, 409]; // the token is void, consent is withdrawn, the session has ended
const SENDING_MS = 2 * WINDOW_MS; // a relay or a signer can hang without failing

/**
 * How windows leave the device, and the address and token that the core is made with.
 * @param {T.MonitorOptions} options
 * @returns {{url: string, token: string, deliver(window: T.Signed): Promise<unknown>}}
 */
function route({ url = "", token, session, relay }) {
  if (!relay) {
    if (typeof token !== "string" || !token.includes(".")) throw new TypeError("token must be the session's session_token");
    const call = createClient(url, token);
    return { url, token, deliver: ({ body, proof }) => call("window", { body, once: true, headers: proof ? { "Tacit-Proof": proof } : {} }) };
  }
  if (typeof relay !== "function" || typeof session !== "string" || !session) throw new TypeError("relay must be a function, and session the session's id");
  return {
    // The core makes no call here, and signs for the token's part before the dot.
    url: "/",
    token: `${session}.`,
    async deliver(window) {
      const { status } = await relay(window);
      if (!(status >= 200 && status < 300)) throw new TacitError({ code: "relay", status, detail: `the relay answered ${status}` });
    },
  };
}

/**
 * The continuous mode that every platform shares: the core, with a window for its recording.
 * @param {T.MonitorOptions} options
 * @param {T.Platform} platform
 * @param {T.Foreground} foreground
 * @returns {{monitor: T.Monitor, sink: T.TouchSink}}
 */
export function createMonitorCore(options, platform, foreground) {
  const { url, token, deliver } = route(options);
  /** @type {(() => void) | undefined} Set between start and stop. */
  let unwatch;
  /** @type {{origin?: number, sending?: boolean} | undefined} Set while the sensors are on. */
  let stretch;
  /** @type {ReturnType<typeof partsOf>} */
  let outgoing = { motion: [], swipes: [] };

  const cutter = createCutter(send);
  const { collector, sink } = createCore({ url, token }, {
    ...platform,
    sources: platform.sources.filter(({ sensors }) => sensors.every((name) => MOTION.includes(name))),
    drafts: undefined,
    record: () => ({
      ...createRecording(),
      motion: cutter.add,
      swipe: cutter.swipe,
      seal: (mode) => ({ mode, cues: [], motion: outgoing.motion.splice(0), keys: [], swipes: outgoing.swipes.splice(0) }),
    }),
  });

  /**
   * Sends a window now or never. The service takes one that starts near zero for a new recording, and
   * holds any other to the device's last, which may be an earlier page's. So each starts at zero until one arrives.
   * @param {T.MotionWindow} window
   */
  async function send(window) {
    const mine = stretch, staleAt = performance.now() + WINDOW_MS;
    if (!mine || mine.sending) return;
    const origin = Math.min(mine.origin ?? Infinity, window.from);
    [outgoing, mine.sending] = [partsOf(window, origin), true];
    await within(SENDING_MS, collector.evidence().then(async (signed) => {
      if (stretch !== mine || performance.now() > staleAt) return;
      await deliver(signed);
      if (window.to > window.from) mine.origin ??= origin;
    }).catch(fail));
    mine.sending = false;
  }

  /** @param {unknown} thrown */
  function fail(thrown) {
    if (!unwatch) return;
    const error = thrown instanceof TacitError ? thrown : new TacitError({ code: "offline", status: 0, detail: `the relay failed: ${thrown}` });
    const final = FINAL.includes(error.status) && !inDoubt(error); // a captive portal's 403 is not Tacit's
    if (final) stop();
    Promise.resolve(error).then(final ? options.onEnd : options.onUploadError);
  }

  function pause() {
    stretch = undefined;
    collector.stop();
    cutter.clear();
  }

  /** Has the sensors on exactly while the page or app is in view. */
  async function follow() {
    if (foreground.hidden()) {
      pause();
      return { working: [], unavailable: Object.fromEntries(MOTION.map((name) => [name, "hidden"])) };
    }
    stretch ??= {};
    return collector.start();
  }

  function stop() {
    unwatch?.();
    unwatch = undefined;
    pause();
  }

  function start() {
    unwatch ??= foreground.watch(follow);
    return follow();
  }

  return { monitor: { start, stop }, sink };
}
