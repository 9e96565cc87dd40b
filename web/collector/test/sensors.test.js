import assert from "node:assert/strict";
import { test } from "node:test";
import { login } from "./bank.js";
import { clock } from "./clock.js";
import { ANDROID, FLAT, IPHONE, MAC, newPhone, recorded } from "./phone.js";

const asks = (answer) => ({ DeviceMotionEvent: { requestPermission: answer } });
const first = ({ x, y, z }) => [x[0], y[0], z[0]];

for (const [name, browser, sign] of [
  ["Android", { userAgent: ANDROID }, 1],
  ["Android with requestPermission", { userAgent: ANDROID, ...asks(async () => "granted") }, 1],
  ["an iPhone", { userAgent: IPHONE, ...asks(async () => "granted") }, -1],
  ["an iPad that calls itself a Mac", { userAgent: MAC }, -1],
  ["a Mac", { userAgent: MAC, maxTouchPoints: 0 }, 1],
]) {
  test(`${name} gives m/s² with face up positive, and rad/s about x, y and z`, async () => {
    const c = await newPhone(browser).start({}, [sign, 2 * sign, 9.5 * sign], [90, -45, 180]);
    assert.deepEqual((await recorded(c)).motion.map(first), [[1, 2, 9.5], [1.571, -0.785, 3.142]]);
  });
}

test("motion is asked for within the tap", async () => {
  let asked = false;
  const starting = newPhone(asks(async () => ((asked = true), "denied"))).load().start();
  assert.ok(asked);
  await starting;
});

for (const [reason, browser] of Object.entries({
  denied: asks(async () => "denied"),
  needs_tap: asks(() => Promise.reject(new DOMException("", "NotAllowedError"))),
  insecure: { isSecureContext: false },
  unsupported: { DeviceMotionEvent: undefined },
  policy: { document: { featurePolicy: { allowsFeature: () => false } } },
  silent: {},
})) {
  test(`motion that is ${reason} is reported, and the code still works`, async () => {
    const v = await login(), c = newPhone(browser).load(v.options);
    clock.hurried.add(1000);
    const { working, unavailable } = await c.start();
    assert.deepEqual([working, unavailable.accelerometer, unavailable.gyroscope], [[], reason, reason]);
    const { motion, capture } = await v.finish(c);
    assert.deepEqual([motion, capture.unavailable.accelerometer], [undefined, reason]);
  });
}

test("null members are never read as zero", async () => {
  const phone = newPhone(), c = await phone.start({}, FLAT, [null, null, null]);
  assert.deepEqual(phone.sensors, { working: ["accelerometer"], unavailable: { gyroscope: "unsupported", location: "pending" } });
  phone.emit([0, null, 9.8], [1, null, 1]);
  window.fire("devicemotion", { accelerationIncludingGravity: null, rotationRate: null });
  const { motion, capture } = await recorded(c);
  assert.deepEqual(motion.map((s) => [s.sensor, s.t.length]), [["accelerometer", 1]]);
  assert.equal(capture.unavailable.accelerometer, undefined);
});

test("samples carry their events' times, whatever interval says, and time never falls", async () => {
  const phone = newPhone(), c = await phone.start();
  for (const step of [16, 40, -5, 20]) {
    clock.now += step;
    phone.emit();
  }
  assert.deepEqual((await recorded(c)).motion[0].t, [0, 16, 56, 56, 71]);
});

test("a position that comes late is sent with its radius, and survives a later error", async () => {
  const v = await login(), phone = newPhone(), c = await phone.start(v.options);
  phone.fix({ coords: { latitude: 51.5, longitude: -0.1, accuracy: 15_000 } });
  phone.fail({ code: 2 });
  const { location, capture } = await v.finish(c);
  assert.deepEqual([location, capture.unavailable?.location], [{ lat: 51.5, lon: -0.1, accuracy_m: 15_000 }, undefined]);
  assert.deepEqual([phone.fix, window.listeners.get("devicemotion").size], [undefined, 0], "a right code turns the sensors off");
});

test("a refused position is reported", async () => {
  const phone = newPhone(), c = await phone.start();
  phone.fail({ code: 1 });
  assert.equal((await recorded(c)).capture.unavailable.location, "denied");
});

test("a stop during the permission prompt leaves nothing listening", async () => {
  const c = newPhone(asks(async () => "granted")).load(), starting = c.start();
  c.stop();
  await starting;
  assert.equal(window.listeners.get("devicemotion").size, 0);
});

test("extra sources add sensors, and a broken one harms no other", async () => {
  const c = await newPhone().start({
    sources: [
      { sensors: ["bluetooth"], start: () => assert.fail() },
      { sensors: ["wifi"], start: (sink) => sink.wifi(Array.from({ length: 1200 }, (_, i) => ({ bssid: `${i}`, rssi: i === 1199 ? -30 : -90 }))) },
    ],
  });
  const { wifi, capture } = await recorded(c);
  assert.deepEqual([wifi.length, wifi[0].rssi, capture.unavailable.bluetooth], [100, -30, "error"]);
});

test("a mistake in setting up is named at once", () => {
  const phone = newPhone(), c = phone.load();
  for (const [mistake, message] of [
    [() => phone.load({ mode: "prompt" }), /mode must be .* not "prompt"/],
    [() => (c.mode = "prompt"), /mode must be .* not "prompt"/],
    [() => phone.load({ url: undefined }), /url must be/],
    [() => phone.load({ url: "http://127.0.0.1/v1" }), /end in \/v1/],
    [() => phone.load({ url: "http://127.0.0.1/v1/" }), /end in \/v1/],
    [() => phone.load({ token: undefined }), /device_token/],
    ...["watchInput", "watchKeypad", "watchSwipes"].map((name) => [() => c[name](null), new RegExp(`${name} needs an element, not null`)]),
  ]) assert.throws(mistake, { name: "TypeError", message });
  assert.equal(c.mode, "natural");
});
