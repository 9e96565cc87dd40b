// The native modules, behaving as their Android and iOS sources do.
import { randomUUID } from "node:crypto";
import { afterEach } from "node:test";
import { createCollector } from "../react-native.js";
import { clock, turn } from "./clock.js";

const UPTIME_MS = 86_400_000;

const running = [];
afterEach(() => running.splice(0).forEach((collector) => collector.stop()));

function sensor() {
  return {
    isAvailableAsync: async () => true,
    setUpdateInterval() {},
    addListener(listener) {
      this.listener = listener;
      return { remove: () => (this.listener = undefined) };
    },
  };
}

export function newApp(os) {
  const saved = new Map();
  const network = (BSSID, level, age) => ({ SSID: "Home", BSSID, level, timestamp: 1000 * (UPTIME_MS + clock.now - age) });
  clock.hurried.clear();
  const app = {
    os,
    randomUUID,
    storage: { getItem: async (key) => saved.get(key) ?? null, setItem: async (key, value) => saved.set(key, value) },
    sensors: { Accelerometer: sensor(), Gyroscope: sensor() },
    location: {
      Accuracy: { Balanced: 3 },
      requestForegroundPermissionsAsync: () => new Promise((resolve) => (app.answer = resolve)),
      async watchPositionAsync(_, fix) {
        app.fix = fix;
        return { remove: () => (app.fix = undefined) };
      },
    },
    wifi: os === "ios" ? {} : {
      loadWifiList: async () => [network("02:00:00:00:01:0a", -70, 90_000)],
      reScanAndLoadWifiList: async () => [network("02:00:00:00:01:0a", -61, 900), network("02:00:00:00:00:00", -80, 0)],
    },
    bluetooth: {
      state: "PoweredOn",
      onStateChange(listener) {
        app.setState = listener;
        Promise.resolve(this.state).then(listener);
        return { remove: () => (app.setState = undefined) };
      },
      startDeviceScan: async (_uuids, _options, listener) => void (app.advertise = listener),
      stopDeviceScan: async () => void (app.advertise = undefined),
    },
    /** Delivers a reading in the platform's own units, some time after it was taken. */
    emit(name, [x, y, z], late = 0) {
      app.sensors[name].listener?.({ x, y, z, timestamp: (UPTIME_MS + clock.now - late) / 1000 });
    },
    /** Starts a collector, and answers the position's prompt only once start() has resolved. */
    async start(options, { granted = true, first = [[0, 0, os === "ios" ? -1 : 1], [0, 0, 0]] } = {}) {
      const collector = createCollector({ ...app, url: "http://127.0.0.1", token: "v.secret", ...options }), starting = collector.start();
      running.push(collector);
      await turn();
      app.emit("Accelerometer", first[0]);
      app.emit("Gyroscope", first[1]);
      await starting;
      app.answer?.({ granted });
      await turn();
      return collector;
    },
  };
  return app;
}
