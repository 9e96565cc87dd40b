// Compiled against the packed collector and the real native packages. It never runs.
import * as location from "expo-location";
import * as sensors from "expo-sensors";
import { BleManager } from "react-native-ble-plx";
import wifi from "react-native-wifi-reborn";
import { createCollector, TacitError, type Source } from "tacit-collector";
import { createMonitor } from "tacit-collector/continuous";
import { createCollector as createNative, createMonitor as createNativeMonitor } from "tacit-collector/react-native";

const joined: Source = { sensors: ["wifi"], start: (sink) => sink.wifi([{ bssid: "02:00:00:00:01:0a" }]) };
const c = createCollector({ url: "", token: "", sources: [joined] });
c.watchInput(document.createElement("input"));
c.check("012345").catch((error: unknown) => error instanceof TacitError && error.attemptsLeft?.toFixed());
// @ts-expect-error a code is text
c.check(12345);

const app = { url: "", token: "", os: "ios", storage: localStorage, randomUUID: () => "" };
createNative({ ...app, sensors, location, wifi, bluetooth: new BleManager() }).typed("1");
// @ts-expect-error the modules' types are real, not any
createNative({ ...app, sensors: { Accelerometer: 1, Gyroscope: 1 } });
// @ts-expect-error as above
createNative({ ...app, wifi: { loadWifiList: 1, reScanAndLoadWifiList: 1 } });

createMonitor({ session: "", relay: ({ body }) => fetch("/window", { method: "POST", body }) }).stop();
// @ts-expect-error a relay needs the session's id
createMonitor({ relay: () => fetch("/window") });
createNativeMonitor({ ...app, sensors, appState: { currentState: "active", addEventListener: () => ({ remove() {} }) } }).stop();
