import type * as Location from "expo-location";
import type * as Sensors from "expo-sensors";
import type { BleManager } from "react-native-ble-plx";
import type WifiManager from "react-native-wifi-reborn";
import type { Collector, DeviceInfo, Monitor, MonitorOptions, Options, Signer } from "./core.js";

export { TacitError } from "./core.js";
export type { DeviceStatus, Mode, Monitor, Sensors, Signed, Signer, Sink, Source } from "./core.js";

/** The app passes in the modules that it has. One that is left out is reported as `not_installed`. */
export interface AppOptions {
  /** React Native's `Platform.OS`, which must be `android` or `ios`. */
  os: string;
  /** Keeps the device's id. It should be storage that no backup copies to another phone. */
  storage: {
    getItem(key: string): string | null | Promise<string | null>;
    setItem(key: string, value: string): unknown;
  };
  /** A secure source of ids, such as expo-crypto's. */
  randomUUID(): string;
  /** Without one, evidence is sent unsigned. */
  signer?: Signer;
  device?: DeviceInfo;
  sensors?: Pick<typeof Sensors, "Accelerometer" | "Gyroscope">;
  location?: Pick<typeof Location, "requestForegroundPermissionsAsync" | "watchPositionAsync" | "Accuracy">;
  wifi?: Pick<typeof WifiManager, "reScanAndLoadWifiList" | "loadWifiList">;
  bluetooth?: Pick<BleManager, "onStateChange" | "startDeviceScan" | "stopDeviceScan">;
}

export interface NativeOptions extends Options, AppOptions {}

export type NativeMonitorOptions = MonitorOptions & Omit<AppOptions, "location" | "wifi" | "bluetooth"> & {
  /** React Native's `AppState`. */
  appState: { currentState: string | null | undefined; addEventListener(type: "change", listener: () => void): { remove(): void } };
};

export interface NativeCollector extends Collector {
  /** Call it from the code field's `onChangeText`. Only the text's length is read. */
  typed(text: string): void;
  /** Spread these on each `Pressable` key. */
  keyProps: { onPressIn(event: Press): void; onPressOut(event: Press): void };
}

export interface Press {
  nativeEvent: { locationX: number; locationY: number; timestamp: number; force?: number };
}

export function createCollector(options: NativeOptions): NativeCollector;

/** Sends a session's motion, a window at a time, while the app is in the foreground. */
export function createMonitor(options: NativeMonitorOptions): Monitor;
