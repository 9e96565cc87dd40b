/** @import * as T from "./types/core.js" */
import { createCore } from "./core.js";
import { listen, watchInput, watchKeypad, watchSwipes } from "./touch.js";
import "./recording.js"; // named here so that every file is fetched in one round

export { TacitError } from "./client.js";

const RADIANS = Math.PI / 180;
const DRAFT = "tacit-recording";

// iPadOS calls itself a Mac. Other browsers have requestPermission too, so that proves nothing.
const isIOS = () => /iPhone|iPad|iPod/.test(navigator.userAgent) || (/Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);

const randomId = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (b) => b.toString(16).padStart(2, "0")).join("");

/** @type {(feature: string, api: unknown) => string | undefined} Why a sensor cannot even be asked for. */
function barred(feature, api) {
  const policy = /** @type {{featurePolicy?: {allowsFeature(name: string): boolean}}} */ (document).featurePolicy;
  if (!window.isSecureContext) return "insecure";
  if (!api) return "unsupported";
  return policy?.allowsFeature(feature) === false ? "policy" : undefined;
}

/** @type {T.Source} */
const motion = {
  sensors: ["accelerometer", "gyroscope"],
  async start(sink) {
    const api = /** @type {{requestPermission?(): Promise<string>} | undefined} */ (window.DeviceMotionEvent);
    let reason = barred("accelerometer", api);
    if (!reason && api?.requestPermission) {
      reason = await api.requestPermission().then((answer) => (answer === "granted" ? undefined : "denied"), () => "needs_tap");
    }
    if (reason) return motion.sensors.forEach((name) => sink.unavailable(name, reason));
    const sign = isIOS() ? -1 : 1;
    /** @type {(sensor: T.MotionSensor, t: number, axes: (number | null | undefined)[], scale: number) => void} */
    function report(sensor, t, axes, scale) {
      const [x, y, z] = axes.map((v) => (v ?? NaN) * scale);
      if (Number.isNaN(x + y + z)) sink.unavailable(sensor, barred(sensor, api) ?? "unsupported");
      else sink.motion(sensor, t, x, y, z);
    }
    // The event's interval is not used: WebKit gives it in seconds.
    sink.onStop(listen(window, {
      devicemotion({ timeStamp, accelerationIncludingGravity: a, rotationRate: r }) {
        report("accelerometer", timeStamp, [a?.x, a?.y, a?.z], sign);
        report("gyroscope", timeStamp, [r?.alpha, r?.beta, r?.gamma], RADIANS);
      },
    }));
  },
};

/** @type {T.Source} */
const position = {
  sensors: ["location"],
  start(sink) {
    const { geolocation } = navigator, reason = barred("geolocation", geolocation);
    if (reason) return sink.unavailable("location", reason);
    const watch = geolocation.watchPosition(
      ({ coords }) => sink.location({ lat: coords.latitude, lon: coords.longitude, accuracy_m: coords.accuracy }),
      ({ code }) => sink.unavailable("location", code === 1 ? "denied" : "no_fix"),
      { maximumAge: 60_000 },
    );
    sink.onStop(() => geolocation.clearWatch(watch));
  },
};

/** @type {<V>(request: IDBRequest<V>) => Promise<V>} */
const result = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** The id and the key are one record, so that neither outlives the other. */
async function identity() {
  const opening = indexedDB.open("tacit", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("device");
  const db = await result(opening);
  const store = () => db.transaction("device", "readwrite").objectStore("device");
  const { subtle } = crypto, ecdsa = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  try {
    /** @type {{id: string, keys?: CryptoKeyPair} | undefined} */
    let device = await result(store().get("device"));
    if (!device) {
      const keys = await subtle?.generateKey(ecdsa, false, ["sign"]);
      // If another tab got there first, add fails and that tab's record stands.
      await result(store().add({ id: randomId(), keys }, "device")).catch(() => {});
      device = await result(store().get("device"));
    }
    const keys = device?.keys;
    return {
      id: device?.id,
      signer: keys && {
        publicKey: await subtle.exportKey("raw", keys.publicKey),
        sign: (/** @type {Uint8Array<ArrayBuffer>} */ message) => subtle.sign(ecdsa, keys.privateKey, message),
      },
    };
  } finally {
    db.close();
  }
}

/** @type {<V>(use: (storage: Storage) => V) => V | undefined} */
function withTabStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined; // blocked or full: a reload then starts afresh
  }
}

/** @type {T.Platform["drafts"]} A phone may discard a hidden page, and reload it when the customer returns. */
const drafts = {
  take: (verification) => withTabStorage((storage) => {
    const saved = storage.getItem(DRAFT);
    storage.removeItem(DRAFT);
    return JSON.parse(saved ?? "{}")[verification];
  }),
  keep(verification, draft) {
    const save = () => withTabStorage((storage) => storage.setItem(DRAFT, JSON.stringify({ [verification]: draft })));
    return listen(window, { pagehide: save, visibilitychange: () => document.hidden && save() });
  },
};

/** @type {() => T.Platform} Only for continuous.js. */
export function _platform() {
  const tablet = Math.min(screen.width, screen.height) >= 600; // Android's own line, in CSS pixels
  return {
    name: isIOS() ? "web-ios" : /Android/.test(navigator.userAgent) ? "web-android" : "web",
    device: navigator.maxTouchPoints ? { kind: tablet ? "tablet" : "phone" } : {},
    sources: [motion, position],
    identity,
    randomId,
    drafts,
  };
}

/** @type {typeof import("./types/browser.js").createCollector} */
export function createCollector(options) {
  const { collector, sink } = createCore(options, _platform());
  /** @type {<E extends Element>(name: string, watch: (sink: T.TouchSink, element: E) => () => void) => (element: E) => () => void} */
  const watcher = (name, watch) => (element) => {
    if (!element?.addEventListener) throw new TypeError(`${name} needs an element, not ${element}`);
    return watch(sink, element);
  };
  return Object.assign(collector, {
    watchInput: watcher("watchInput", watchInput),
    watchKeypad: watcher("watchKeypad", watchKeypad),
    watchSwipes: watcher("watchSwipes", watchSwipes),
  });
}
