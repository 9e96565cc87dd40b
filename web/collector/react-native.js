import { createCore } from "./core.js";
import { createMonitorCore } from "./monitor.js";
import { nativeSources } from "./native-sources.js";

export { TacitError } from "./client.js";

const DEVICE_ID = "tacit.device_id";

/** @type {(options: import("./types/react-native.js").AppOptions) => import("./types/core.js").Platform} */
function platform(options) {
  const { os, storage, randomUUID, signer, device } = options;
  if (os !== "android" && os !== "ios") throw new TypeError("os must be android or ios; on the web, use the browser's entry point");
  if (!storage || !randomUUID) throw new TypeError("storage and randomUUID are required");
  return {
    name: os,
    device,
    sources: nativeSources(options),
    randomId: randomUUID,
    async identity() {
      let id = await storage.getItem(DEVICE_ID);
      if (!id) await storage.setItem(DEVICE_ID, (id = randomUUID()));
      return { id, signer };
    },
  };
}

/** @type {typeof import("./types/react-native.js").createMonitor} */
export function createMonitor(options) {
  const { appState } = options;
  if (!appState?.addEventListener) throw new TypeError("appState must be React Native's AppState");
  return createMonitorCore(options, platform(options), {
    // On iOS, "inactive" is a passing state, as under a notification or the app switcher.
    hidden: () => appState.currentState === "background",
    watch(changed) {
      const subscription = appState.addEventListener("change", changed);
      return () => subscription.remove();
    },
  }).monitor;
}

/** @type {typeof import("./types/react-native.js").createCollector} */
export function createCollector(options) {
  const { collector, sink } = createCore(options, platform(options));
  let length = 0;
  /** @type {((up: number) => void) | undefined} React Native lets one Pressable respond at a time. */
  let release;
  return Object.assign(collector, {
    /** @param {string} text */
    typed(text) {
      if (text.length === length + 1) sink.key(performance.now());
      else if (text.length > length) sink.unavailable("keys", "autofill");
      length = text.length;
    },
    /** @type {import("./types/react-native.js").NativeCollector["keyProps"]} */
    keyProps: {
      onPressIn({ nativeEvent: { locationX, locationY, force, timestamp } }) {
        const down = performance.now(), up = sink.key(down, { x: locationX, y: locationY, pressure: force });
        release = (lifted) => up(down + lifted - timestamp);
      },
      // Pressable delays this call to make a short press visible, so the touch's own times give the hold.
      onPressOut: ({ nativeEvent }) => release?.(nativeEvent.timestamp),
    },
  });
}
