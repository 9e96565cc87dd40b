import assert from "node:assert/strict";
import { describe, test } from "node:test";
import * as page from "../continuous.js";
import * as native from "../react-native.js";
import { createCutter, partsOf } from "../windows.js";
import { login } from "./bank.js";
import { clock, turn } from "./clock.js";
import { newApp } from "./native.js";
import { newPhone, realFetch } from "./phone.js";

const SIGNED = /^[\w-]+\.[\w-]+$/;
// Simulated motion: a shake that never repeats, and a table within a browser's rounding.
const moving = () => [3 * Math.sin(clock.now ** 2), 1, 9];
const still = () => [0, 0.1 * (clock.now % 40 ? 1 : 0), 9.8];

const devices = {
  async browser() {
    const phone = newPhone();
    return {
      login: (options) => phone.start(options),
      create: page.createMonitor,
      emit: phone.emit,
      hide(hidden) {
        document.hidden = hidden;
        window.fire("visibilitychange");
      },
      sensing: () => window.listeners.get("devicemotion").size,
      watching: () => window.listeners.get("visibilitychange").size,
      locating: () => phone.fix,
    };
  },
  async "React Native"() {
    const app = newApp("android"), listeners = new Set(), { subtle } = crypto, ecdsa = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
    const keys = await subtle.generateKey(ecdsa, false, ["sign"]);
    app.signer = { publicKey: await subtle.exportKey("raw", keys.publicKey), sign: (message) => subtle.sign(ecdsa, keys.privateKey, message) };
    const appState = { currentState: "active", addEventListener: (_, listener) => listeners.add(listener) && { remove: () => listeners.delete(listener) } };
    globalThis.fetch = realFetch;
    return {
      login: (options) => app.start(options).finally(() => (app.answer = undefined)),
      create: (options) => native.createMonitor({ ...app, appState, ...options }),
      emit(axes) {
        app.emit("Accelerometer", axes.map((v) => v / 9.8));
        app.emit("Gyroscope", [0, 0, 0]);
      },
      hide(hidden) {
        appState.currentState = hidden ? "background" : "active";
        listeners.forEach((listener) => listener(appState.currentState));
      },
      sensing: () => Number(Boolean(app.sensors.Accelerometer.listener)),
      watching: () => listeners.size,
      locating: () => app.answer ?? app.advertise,
    };
  },
};

/** Logs in on a device, opens a session, and starts a monitor whose traffic is noted in sent. */
async function watch(t, newDevice, more = () => ({})) {
  const device = await newDevice(), v = await login();
  await v.finish(await device.login(v.options));
  const session = await v.openSession();
  let done;
  const rig = {
    device, session, sent: [], errors: [], ends: [],
    network: realFetch,
    async note(body, proof, sending) {
      rig.sent.push({ ...JSON.parse(body), proof });
      try {
        const reply = await sending();
        return { status: reply.status, ok: reply.ok, text: ((text) => () => text)(await reply.text()) };
      } finally {
        done?.();
      }
    },
    play(ms, reading) {
      for (let at = 0; at < ms; at += 20) {
        clock.now += 20;
        device.emit(reading());
      }
    },
    /** Moves for one window, and waits for its answer. */
    async window() {
      const answered = new Promise((resolve) => (done = resolve));
      rig.play(4980, moving);
      rig.play(20, still); // the reading that begins the next window
      await answered;
      await turn();
    },
    async start() {
      const monitor = device.create({ ...session.options, onUploadError: (e) => rig.errors.push(e.code), onEnd: (e) => rig.ends.push(e.status), ...more(rig) });
      t.after(monitor.stop);
      const starting = monitor.start();
      await turn();
      rig.play(20, still);
      return Object.assign(rig, { monitor, sensors: await starting });
    },
    starts: () => rig.sent.map(({ motion }) => motion[0].t[0]),
    async late() {
      return (await session.read()).windows.filter(({ effect }) => effect === "late").length;
    },
  };
  globalThis.fetch = (url, request) => rig.note(request.body, request.headers["Tacit-Proof"], () => rig.network(url, request));
  return rig.start();
}

for (const [name, newDevice] of Object.entries(devices)) describe(name, () => {
  test("signed windows of motion alone follow one another, and still ones are left out", async (t) => {
    const rig = await watch(t, newDevice);
    assert.deepEqual(rig.sensors, { working: ["accelerometer", "gyroscope"], unavailable: {} });
    assert.equal(rig.device.locating(), undefined);
    await rig.window();
    await rig.window();
    rig.play(60_000, still);
    await rig.window();
    assert.deepEqual([rig.starts(), rig.errors, await rig.late()], [[0, 5000, 70_000], [], 0]);
    for (const { proof, device, motion, ...rest } of rig.sent) {
      assert.match(proof, SIGNED);
      assert.deepEqual([Boolean(device.id), motion.map((s) => s.t.length), Object.keys(rest)], [true, [250, 250], ["capture"]]);
    }
  });

  test("after a reload, windows lost offline are dropped and the rest are not late", async (t) => {
    const rig = await watch(t, newDevice);
    for (let i = 0; i < 4; i++) await rig.window();
    rig.monitor.stop();
    await rig.start();
    rig.play(5000, still);
    rig.network = () => Promise.reject(new TypeError("Failed to fetch"));
    await rig.window();
    rig.network = async () => new Response("<html>", { status: 403 });
    await rig.window();
    rig.network = realFetch;
    await rig.window();
    await rig.window();
    assert.deepEqual([rig.starts().slice(4), rig.errors, await rig.late()], [[0, 0, 0, 5000], ["offline", "unavailable"], 0]);
  });

  test("hiding turns the sensors off, and showing begins a new recording", async (t) => {
    const rig = await watch(t, newDevice), { device } = rig;
    await rig.window();
    rig.play(3000, moving);
    device.hide(true);
    assert.deepEqual([device.sensing(), (await rig.monitor.start()).unavailable.accelerometer], [0, "hidden"]);
    for (const hidden of [false, true, false, false]) device.hide(hidden);
    await turn();
    assert.equal(device.sensing(), 1);
    rig.play(20, moving);
    await rig.window();
    assert.deepEqual([rig.starts(), rig.sent[1].motion[0].t.length, await rig.late()], [[0, 0], 250, 0]);
  });

  test("an ended session stops everything", async (t) => {
    const rig = await watch(t, newDevice);
    await rig.session.end();
    await rig.window();
    assert.deepEqual([rig.ends, rig.errors, rig.device.sensing(), rig.device.watching()], [[409], [], 0, 0]);
  });

  test("stop drops a window that is being signed, and a slow reply queues none", async (t) => {
    const rig = await watch(t, newDevice);
    rig.play(5000, moving);
    rig.monitor.stop();
    assert.deepEqual([rig.device.sensing(), rig.device.watching()], [0, 0]);
    await rig.start();
    rig.network = (...request) => {
      rig.play(15_000, moving);
      rig.network = realFetch;
      return realFetch(...request);
    };
    await rig.window();
    await rig.window();
    assert.deepEqual(rig.starts(), [0, 20_000]);
  });

  test("a relay carries the windows, with no token on the device", async (t) => {
    const rig = await watch(t, newDevice, ({ session, note }) => ({
      url: undefined, token: undefined, session: session.id,
      relay: ({ body, proof }) => note(body, proof, () => session.relay(body, proof)),
    }));
    await rig.window();
    await rig.window();
    assert.match(rig.sent[0].proof, SIGNED);
    assert.deepEqual([rig.starts(), rig.errors, (await rig.session.read()).windows.length], [[0, 5000], [], 2]);
    await rig.session.end();
    await rig.window();
    assert.deepEqual(rig.ends, [409]);
  });

  test("bad options are named", async () => {
    const { create } = await newDevice();
    assert.throws(() => create({ url: "http://127.0.0.1" }), /session_token/);
    assert.throws(() => create({ token: "s.secret" }), /url must/);
    assert.throws(() => create({ relay() {} }), /session's id/);
  });
});

test("strokes go with their window though the phone is still, or alone with no accelerometer", () => {
  const windows = [], cutter = createCutter((window) => windows.push(partsOf(window, window.from)));
  const stroke = (t) => [0, 1, 2].map((i) => ({ t: t + 16 * i, x: 100, y: 400 - 30 * i }));
  cutter.swipe(stroke(700));
  for (let t = 1000; t <= 11_000; t += 20) {
    cutter.add("accelerometer", t, [0, 0, 9.8]);
    if (t === 2000) cutter.swipe(stroke(1900));
  }
  assert.deepEqual(windows.map(({ motion, swipes }) => [motion.length, swipes.map(({ t }) => t)]), [[0, [[0, 16, 32]]], [1, [[900, 916, 932]]]]);
});

test("a gap discards the part of a window before it, and a stuck clock cannot fill memory", () => {
  const windows = [], cutter = createCutter((window) => windows.push(window));
  for (let t = 0; t < 3000; t += 20) cutter.add("accelerometer", t, [t % 7, 0, 9]);
  for (let t = 4000; t <= 9000; t += 20) {
    cutter.add("accelerometer", t, [t % 7, 0, 9]);
    for (let i = 0; i < 100; i++) cutter.add("gyroscope", 4000, [0, 0, 0]);
  }
  assert.deepEqual(windows.map(({ from, to, streams }) => [from, to, streams.gyroscope.length]), [[4000, 9000, 6000]]);
});
