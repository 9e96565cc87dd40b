// As much of a phone's browser as the collector touches.
import { IDBFactory } from "fake-indexeddb";
import { createCollector } from "../browser.js";
import { clock, turn } from "./clock.js";

export const ANDROID = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0.0.0 Mobile Safari/537.36";
export const IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1";
export const MAC = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Safari/605.1.15";
export const FLAT = [0, 0, 9.8];
export const HELD = [0, 6.9, 6.9];
export const { fetch: realFetch, crypto: realCrypto } = globalThis;

export class Target {
  listeners = new Map();
  addEventListener = (type, listener) => this.listeners.set(type, (this.listeners.get(type) ?? new Set()).add(listener));
  removeEventListener = (type, listener) => this.listeners.get(type)?.delete(listener);
  fire = (type, event) => this.listeners.get(type)?.forEach((listener) => listener({ timeStamp: clock.now, ...event }));
}

/** Installs a browser with empty storage. The overrides replace its globals. */
export function newPhone({ userAgent = ANDROID, maxTouchPoints = 5, ...overrides } = {}) {
  const tab = new Map();
  const geolocation = {
    watchPosition: (fix, fail) => Object.assign(phone, { fix, fail }),
    clearWatch: () => (phone.fix = undefined),
  };
  const globals = {
    navigator: { userAgent, maxTouchPoints, geolocation },
    document: { hidden: false },
    screen: { width: 360, height: 740 },
    indexedDB: new IDBFactory(),
    sessionStorage: { getItem: (k) => tab.get(k) ?? null, setItem: (k, v) => tab.set(k, v), removeItem: (k) => tab.delete(k) },
    crypto: realCrypto,
    fetch: realFetch,
  };
  for (const [name, value] of Object.entries({ ...globals, ...overrides })) {
    Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
  }
  clock.hurried.clear();
  const phone = {
    tab,
    /** Loads the page, or reloads it. */
    load(options) {
      globalThis.window?.fire("pagehide");
      globalThis.window = Object.assign(new Target(), { isSecureContext: true, DeviceMotionEvent: {} }, overrides);
      return createCollector({ url: "http://127.0.0.1", token: "v.secret", ...options });
    },
    /** Loads the page and starts a collector, which then hears one event. */
    async start(options, ...reading) {
      const collector = phone.load(options), starting = collector.start();
      await turn();
      phone.emit(...reading);
      phone.sensors = await starting;
      return collector;
    },
    emit([x, y, z] = FLAT, [alpha, beta, gamma] = [0, 0, 0]) {
      window.fire("devicemotion", { accelerationIncludingGravity: { x, y, z }, rotationRate: { alpha, beta, gamma }, interval: 1 / 60 });
    },
    play(ms, reading, step = 20) {
      for (let t = step; t <= ms; t += step) {
        clock.now += step;
        phone.emit(...reading(t / ms));
      }
    },
    hold: (ms, pose) => phone.play(ms, () => [pose]),
    move: (from, to) => phone.play(800, (share) => [from.map((v, i) => v + share * (to[i] - v)), [56 * Math.sign(to[1] - from[1]), 0, 0]]),
  };
  globalThis.window = undefined;
  return phone;
}

export const recorded = async (collector) => JSON.parse((await collector.evidence()).body);
