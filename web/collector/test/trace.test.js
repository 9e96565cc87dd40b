import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { login } from "./bank.js";
import { clock } from "./clock.js";
import { newApp } from "./native.js";
import { ANDROID, IPHONE, newPhone } from "./phone.js";

const streams = JSON.parse(readFileSync(process.env.TRACE, "utf8"));
const trace = ["accelerometer", "gyroscope"].map((name) => streams.find((s) => s.sensor === name));
const reading = (i, scales) => trace.map((s, n) => [s.x[i], s.y[i], s.z[i]].map((v) => v * scales[n]));

async function browser(userAgent, options, first) {
  const phone = newPhone({ userAgent });
  return [await phone.start(options, ...first), phone.emit];
}

async function native(os, options, first) {
  const app = newApp(os);
  return [await app.start(options, { first }), (a, r) => [app.emit("Accelerometer", a), app.emit("Gyroscope", r)]];
}

test("a real trace arrives the same as Android's and iOS's events, in a browser and in an app", async () => {
  const { t } = trace[0], arrived = [];
  assert.ok(t.length > 50);
  for (const [start, platform, scales] of [
    [browser, ANDROID, [1, 180 / Math.PI]],
    [browser, IPHONE, [-1, 180 / Math.PI]],
    [native, "android", [1 / 9.80665, 1]],
    [native, "ios", [-1 / 9.80665, 1]],
  ]) {
    const v = await login(), began = (clock.now = 5000);
    const [c, emit] = await start(platform, v.options, reading(0, scales));
    for (let i = 1; i < t.length; i++) {
      clock.now = began + t[i] - t[0];
      emit(...reading(i, scales));
    }
    const { motion } = await v.finish(c);
    arrived.push(motion);
    // The collector rounds readings to 0.001 and times to 0.1 ms.
    trace.forEach((source, n) => t.forEach((time, i) => {
      assert.ok(Math.abs(motion[n].t[i] - (time - t[0])) < 0.051, `${platform}: time ${i}`);
      for (const axis of "xyz") assert.ok(Math.abs(motion[n][axis][i] - source[axis][i]) < 0.00051, `${platform}: ${source.sensor} ${axis}[${i}]`);
    }));
  }
  assert.deepEqual(arrived[1], arrived[0]);
  assert.deepEqual(arrived[3], arrived[2]);
});
