/** @import * as T from "./types/core.js" */
/** @import { AppOptions } from "./types/react-native.js" */

const GRAVITY = 9.80665; // m/s² in one g, by which expo-sensors divides on Android
const INTERVAL_MS = 15; // about a browser's rate; Android passes on only readings further apart than this
const SCAN_MS = 10_000; // several turns of a beacon that advertises once a second

/** @type {Record<string, string | undefined>} The libraries' states and error codes, as reasons. */
const REASONS = {
  Unsupported: "unsupported", 100: "unsupported",
  Unauthorized: "denied", 101: "denied", locationPermissionMissing: "denied",
  PoweredOff: "off", 102: "off", 601: "location_off", locationServicesOff: "location_off",
};

/**
 * Reports the failure of work that start() does not wait for.
 * @param {T.Sink} sink
 * @param {string} sensor
 * @returns {(error: {code?: string, errorCode?: number}) => void}
 */
const failure = (sink, sensor) => (error) => sink.unavailable(sensor, REASONS[error?.errorCode ?? error?.code ?? ""] ?? "error");

/**
 * The sources for the modules that the app has passed in.
 * @param {AppOptions} options
 * @returns {T.Source[]}
 */
export function nativeSources({ os, sensors, location, wifi, bluetooth }) {
  // Sensors stamp readings in time since boot. The reading that came quickest
  // best shows how far that clock is from the collector's.
  let bootedAt = Infinity;
  /** @type {Promise<{granted: boolean}> | undefined} Android's scans need the position's permission too. */
  let permission;

  /** @type {(sensor: T.MotionSensor, module: "Accelerometer" | "Gyroscope", scale: number) => T.Source} */
  const motion = (sensor, module, scale) => ({
    sensors: [sensor],
    async start(sink) {
      const api = sensors?.[module];
      if (!api) return sink.unavailable(sensor, "not_installed");
      if (!(await api.isAvailableAsync())) return sink.unavailable(sensor, "unsupported");
      api.setUpdateInterval(INTERVAL_MS);
      const subscription = api.addListener(({ x, y, z, timestamp }) => {
        bootedAt = Math.min(bootedAt, performance.now() - 1000 * timestamp);
        sink.motion(sensor, bootedAt + 1000 * timestamp, x * scale, y * scale, z * scale);
      });
      sink.onStop(() => subscription.remove());
    },
  });

  /**
   * A source that may wait on the customer or a radio, and so reports after start().
   * @template M
   * @param {string} sensor
   * @param {M | undefined} module
   * @param {(module: M, sink: T.Sink) => Promise<void>} read
   * @returns {T.Source}
   */
  const slow = (sensor, module, read) => ({
    sensors: [sensor],
    start(sink) {
      if (!module) return sink.unavailable(sensor, "not_installed");
      let stopped = false;
      sink.onStop(() => (stopped = true));
      (async () => {
        if (sensor === "location") permission = location?.requestForegroundPermissionsAsync();
        await permission?.catch(() => {});
        if (!stopped) await read(module, sink);
      })().catch(failure(sink, sensor));
    },
  });

  return [
    // Both systems give g, but Core Motion's face up is z = -1. Both give rad/s.
    motion("accelerometer", "Accelerometer", os === "ios" ? -GRAVITY : GRAVITY),
    motion("gyroscope", "Gyroscope", 1),
    slow("location", location, async (module, sink) => {
      if (!(await permission)?.granted) return sink.unavailable("location", "denied");
      await watchPosition(module, sink);
    }),
    slow("wifi", wifi, async (module, sink) => {
      // iOS has no scan, and this library gives the joined network's BSSID only on Android.
      if (os === "ios") return sink.unavailable("wifi", "unsupported");
      await scanWifi(module, sink, () => performance.now() - bootedAt);
    }),
    slow("bluetooth", bluetooth, scanBluetooth),
  ];
}

/** @type {(location: NonNullable<AppOptions["location"]>, sink: T.Sink) => Promise<void>} */
async function watchPosition(location, sink) {
  const subscription = await location.watchPositionAsync(
    { accuracy: location.Accuracy.Balanced, mayShowUserSettingsDialog: false },
    ({ coords, mocked }) => sink.location({ lat: coords.latitude, lon: coords.longitude, accuracy_m: coords.accuracy ?? undefined, mock: mocked }),
    () => sink.unavailable("location", "no_fix"),
  );
  sink.onStop(() => subscription.remove());
}

/** @type {(wifi: NonNullable<AppOptions["wifi"]>, sink: T.Sink, uptime: () => number) => Promise<void>} */
async function scanWifi(wifi, sink, uptime) {
  /** @param {Awaited<ReturnType<typeof wifi.loadWifiList>>} entries stamped in microseconds since boot */
  const report = (entries) => sink.wifi(entries.map(({ BSSID, level, timestamp }) => {
    const age = Math.round(uptime() - timestamp / 1000);
    return { bssid: BSSID, rssi: level, age_ms: Number.isFinite(age) ? Math.max(0, age) : undefined };
  }));
  // A scan takes seconds, so the system's last one stands in until it ends.
  const cached = await wifi.loadWifiList();
  if (cached.length) report(cached);
  // Whatever its type says, a throttled scan resolves to a sentence.
  const fresh = await wifi.reScanAndLoadWifiList();
  if (Array.isArray(fresh)) report(fresh);
  else if (cached.length) report(cached);
  else sink.unavailable("wifi", "throttled");
}

/** @type {(manager: NonNullable<AppOptions["bluetooth"]>, sink: T.Sink) => Promise<void>} */
async function scanBluetooth(manager, sink) {
  /** @type {Map<string, {address: string, rssi?: number}>} */
  const seen = new Map();
  const fail = failure(sink, "bluetooth");
  /** @type {ReturnType<typeof setTimeout> | undefined} Set while a scan runs. */
  let timer;

  function end() {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    manager.stopDeviceScan().catch(fail);
  }
  /** @type {typeof fail} */
  function abandon(error) {
    fail(error);
    end();
  }
  function scan() {
    // An empty scan is reported only once it has run its course without an error.
    timer = setTimeout(() => {
      sink.bluetooth([...seen.values()]);
      end();
    }, SCAN_MS);
    manager.startDeviceScan(null, null, (error, device) => {
      if (error) return abandon(error);
      if (!device || seen.has(device.id)) return;
      // 127 is a controller's word for no level.
      seen.set(device.id, { address: device.id, rssi: device.rssi === 127 ? undefined : device.rssi ?? undefined });
      sink.bluetooth([...seen.values()]);
    }).catch(abandon);
  }

  // iOS starts in the state Unknown, and refuses to scan until it is PoweredOn.
  const subscription = manager.onStateChange((state) => {
    if (state === "PoweredOn" && timer === undefined) scan();
    else if (REASONS[state]) abandon({ code: state });
  }, true);
  sink.onStop(() => {
    subscription.remove();
    end();
  });
}
