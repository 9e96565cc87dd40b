import assert from "node:assert/strict";
import { test } from "node:test";
import { login } from "./bank.js";
import { clock, turn } from "./clock.js";
import { newApp } from "./native.js";
import { recorded } from "./phone.js";

const THROTTLED = "Starting Android 9, it's only allowed to scan 4 times per 2 minuts in a foreground app.";

test("Android sends every sensor, then turns them off", async () => {
  const v = await login(), app = newApp("android"), c = await app.start({ ...v.options, device: { kind: "phone", model: "Pixel 8" } });
  app.fix({ coords: { latitude: 51.5, longitude: -0.1, accuracy: null }, mocked: true });
  for (const rssi of [-70, -72]) app.advertise(null, { id: "02:00:00:00:02:01", rssi, name: "Ann's watch" });
  assert.doesNotMatch((await c.evidence()).body, /Home|Ann/);
  const stored = await v.finish(c);
  assert.deepEqual(stored.motion[0].z, [9.807]);
  assert.deepEqual(stored.location, { lat: 51.5, lon: -0.1, mock: true });
  assert.deepEqual(stored.wifi.map((ap) => [ap.rssi, ap.age_ms]), [[-61, 900]], "a withheld BSSID is dropped");
  assert.deepEqual([stored.bluetooth.map((b) => b.rssi), stored.device.model], [[-70], "Pixel 8"]);
  assert.deepEqual([app.fix, app.advertise, app.setState, app.sensors.Gyroscope.listener], Array(4).fill(undefined));
});

test("iOS flips gravity, has no Wi-Fi, and scans for UUIDs once Bluetooth is on", async () => {
  const v = await login(), app = newApp("ios");
  app.bluetooth.state = "Unknown";
  const c = await app.start(v.options);
  assert.equal(app.advertise, undefined);
  app.setState("PoweredOn");
  app.advertise(null, { id: "6F9619FF-8B86-D011-B42D-00C04FC964FF", rssi: 127 });
  const { motion, wifi, bluetooth, capture } = await v.finish(c);
  assert.deepEqual([motion[0].z, wifi, capture.unavailable.wifi, bluetooth.length, bluetooth[0].rssi], [[9.807], undefined, "unsupported", 1, undefined]);
});

test("iOS's joined network can come from the app's own source", async () => {
  const v = await login(), joined = { sensors: ["wifi"], start: (sink) => sink.wifi([{ bssid: "2:0:0:0:1:a" }]) };
  const { wifi, capture } = await v.finish(await newApp("ios").start({ ...v.options, sources: [joined] }));
  assert.deepEqual([wifi.length, capture.unavailable.wifi], [1, undefined]);
});

test("readings that a busy thread delivers together keep the sensor's times", async () => {
  const app = newApp("android"), c = await app.start();
  clock.now += 100;
  for (const late of [80, 60, 40]) app.emit("Accelerometer", [0, 0, 1], late);
  assert.deepEqual((await recorded(c)).motion[0].t, [0, 20, 40, 60]);
});

test("a throttled scan sends the older results with their age, or says that there are none", async () => {
  const app = newApp("android");
  app.wifi.reScanAndLoadWifiList = async () => THROTTLED;
  assert.deepEqual((await recorded(await app.start({ bluetooth: undefined }))).wifi.map((ap) => ap.age_ms), [90_000]);
  app.wifi.loadWifiList = async () => [];
  const { wifi, capture } = await recorded(await app.start({ bluetooth: undefined }));
  assert.deepEqual([wifi, capture.unavailable.wifi, capture.unavailable.bluetooth], [undefined, "throttled", "not_installed"]);
});

test("each missing sensor has its reason", async () => {
  const app = newApp("android");
  app.sensors.Gyroscope.isAvailableAsync = async () => false;
  app.wifi.loadWifiList = () => Promise.reject(Object.assign(new Error(), { code: "locationServicesOff" }));
  const c = await app.start({}, { granted: false });
  app.advertise({ errorCode: 101 }, null);
  const { bluetooth, capture } = await recorded(c);
  assert.deepEqual(capture.unavailable, { gyroscope: "unsupported", location: "denied", wifi: "location_off", bluetooth: "denied", proof: "unsupported" });
  assert.equal(bluetooth, undefined);
  app.setState("PoweredOff");
  assert.equal((await recorded(c)).capture.unavailable.bluetooth, "off");
});

test("a Bluetooth scan that finds nothing ends as an empty list", async () => {
  const app = newApp("android"), ended = new Promise((resolve) => (app.bluetooth.stopDeviceScan = async () => resolve()));
  clock.hurried.add(10_000);
  const c = await app.start();
  await ended;
  assert.deepEqual((await recorded(c)).bluetooth, []);
});

test("a stop during the position's prompt starts no scan", async () => {
  const app = newApp("android");
  let answer;
  app.location.requestForegroundPermissionsAsync = () => new Promise((resolve) => (answer = resolve));
  (await app.start()).stop();
  answer({ granted: true });
  await turn();
  assert.deepEqual([app.fix, app.advertise], [undefined, undefined]);
});

test("typing and presses give times, and autofill gives none", async () => {
  const c = await newApp("android").start({ bluetooth: undefined });
  for (const text of ["4", "", "123456"]) {
    clock.now += 100;
    c.typed(text);
  }
  c.keyProps.onPressIn({ nativeEvent: { locationX: 30.4, locationY: 20, timestamp: 7000 } });
  clock.now += 130;
  c.keyProps.onPressOut({ nativeEvent: { timestamp: 7060 } });
  assert.deepEqual((await recorded(c)).keys, [{ down: 100 }, { down: 300, up: 360, x: 30, y: 20 }]);
});

test("the app's signer proves the device, whose id alone is then a stranger's", async () => {
  const ecdsa = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" }, { subtle } = crypto;
  const keys = await subtle.generateKey(ecdsa, false, ["sign"]);
  const own = { publicKey: await subtle.exportKey("raw", keys.publicKey), sign: (message) => subtle.sign(ecdsa, keys.privateKey, message) };
  const app = newApp("ios"), outcomes = [];
  let user;
  for (const signer of [own, own, { ...own, sign: () => Promise.reject(new Error("locked")) }]) {
    const v = await login({ user });
    ({ user } = v);
    await v.finish(await app.start({ ...v.options, signer }));
    outcomes.push((await v.read()).status);
  }
  assert.deepEqual(outcomes, ["approved", "approved", "step_up"]);
});
