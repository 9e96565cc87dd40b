import assert from "node:assert/strict";
import { test } from "node:test";
import { createRecording } from "../recording.js";
import { login } from "./bank.js";
import { clock, turn } from "./clock.js";
import { FLAT, HELD, newPhone, recorded } from "./phone.js";

const settled = (promise) => Promise.race([promise.then(() => true), turn().then(() => false)]);

/** The times at which the stored phone starts to tilt up. */
const lifts = ({ motion: [{ t, y }] }) => t.filter((_, i) => y[i - 1] === 0 && y[i] > 0 && y[i] < 1);

function pickUp(phone, c) {
  phone.hold(2000, FLAT);
  c?.cue();
  phone.hold(400, FLAT);
  phone.move(FLAT, HELD);
  phone.hold(1500, HELD);
}

test("atRest needs a second flat and still, and lifted needs a lift that has settled", async () => {
  const phone = newPhone(), c = await phone.start({}, HELD), rest = c.atRest(), lift = c.lifted();
  phone.hold(3000, HELD);
  phone.move(HELD, FLAT);
  phone.hold(800, FLAT);
  assert.equal(await settled(rest), false);
  phone.hold(700, FLAT);
  assert.equal(await settled(rest), true);
  phone.play(400, (share) => [[0, 0, 9.8 + (Math.round(20 * share) % 2 ? 3 : -3)]]);
  phone.hold(1500, FLAT);
  assert.equal(await settled(lift), false, "a buzz is no lift");
  phone.move(FLAT, HELD);
  assert.equal(await settled(lift), false);
  phone.hold(1000, HELD);
  assert.equal(await settled(lift), true);
});

test("a wait ends on abort and on stop", async () => {
  const c = await newPhone().start(), abort = new AbortController();
  const rest = c.atRest({ signal: abort.signal }), lift = c.lifted();
  abort.abort(new Error("too slow"));
  await assert.rejects(rest, /too slow/);
  c.stop();
  await assert.rejects(lift, { name: "AbortError" });
});

test("the pickup is kept when the SMS takes minutes, and so does typing", async () => {
  const v = await login(), phone = newPhone(), c = await phone.start(v.options);
  phone.hold(100_000, FLAT);
  pickUp(phone);
  phone.hold(180_000, HELD);
  assert.deepEqual(lifts(await v.finish(c)), [102_420]);
});

test("a later pickup takes an earlier one's place, until typing begins", async () => {
  let sink;
  const phone = newPhone(), c = await phone.start({ sources: [{ sensors: [], start: (s) => void (sink = s) }] });
  for (const types of [false, true, false]) {
    pickUp(phone);
    if (types) sink.key(clock.now);
    phone.hold(70_000, HELD);
  }
  assert.deepEqual(lifts(await recorded(c)), [77_120]);
});

test("memory is bounded, and a fast sensor is thinned", () => {
  const recording = createRecording();
  for (let t = 0; t < 600_000; t += 5) recording.motion("gyroscope", clock.now + t, [0, 0, 0]);
  assert.ok(recording.kept.streams.gyroscope.length < 70 * 200);
  const [{ t }] = recording.seal("natural").motion;
  assert.ok(t.length <= 6000 && t.at(-1) - t[0] > 59_000 && t.at(-1) > 599_900);
});

for (const [name, pauses, kept] of [
  ["three cued pickups are kept however long typing takes", [0, 0, 0], 3],
  ["only the last three cues count", [0, 0, 0, 0], 3],
  ["a cue whose motion no longer fits is dropped", [0, 50_000, 0], 2],
]) {
  test(name, async () => {
    const v = await login(), phone = newPhone(), c = await phone.start({ ...v.options, mode: "prompted" });
    for (const pause of pauses) {
      phone.hold(pause, FLAT);
      pickUp(phone, c);
    }
    phone.hold(120_000, HELD);
    const stored = await v.finish(c), { cues } = stored.capture;
    assert.equal(cues.length, kept);
    assert.deepEqual(lifts(stored).slice(-kept), cues.map((cue) => cue + 420));
    assert.ok(stored.motion[0].t[0] <= cues[0] - 1000);
  });
}

test("a pickup long after its cue is kept without the cue", async () => {
  const phone = newPhone(), c = await phone.start({ mode: "prompted" });
  c.cue();
  phone.hold(90_000, FLAT);
  pickUp(phone);
  const evidence = await recorded(c);
  assert.deepEqual([evidence.capture.cues, lifts(evidence).length], [[], 1]);
});

test("a repeated cue replaces the one just before", async () => {
  const phone = newPhone(), c = await phone.start({ mode: "prompted" });
  c.cue();
  phone.hold(500, FLAT);
  c.cue();
  assert.deepEqual((await recorded(c)).capture.cues, [500]);
});

test("falling back to natural drops the cues, and the mode is fixed once sent", async () => {
  const v = await login(), phone = newPhone(), c = await phone.start({ ...v.options, mode: "prompted" });
  pickUp(phone, c);
  c.mode = "natural";
  await assert.rejects(c.check("1"), { code: "wrong-code" });
  c.mode = "prompted";
  const { capture } = await v.finish(c);
  assert.deepEqual([capture.mode, capture.cues ?? []], ["natural", []]);
});

test("a hidden page leaves a gap, which is not rest, and keeps the pickup before it", async () => {
  const v = await login(), phone = newPhone(), c = await phone.start(v.options);
  pickUp(phone);
  clock.now += 120_000;
  phone.hold(200, FLAT);
  clock.now += 5000;
  phone.hold(200, FLAT);
  const rest = c.atRest();
  assert.equal(await settled(rest), false);
  phone.hold(1000, FLAT);
  await rest;
  const stored = await v.finish(c);
  assert.deepEqual([lifts(stored), stored.motion[0].t.at(-1)], [[2420], 4700]);
});

for (const restarts of [true, false]) {
  test(`a reload keeps the pickup, the position and the clock, ${restarts ? "with" : "without"} another start`, async () => {
    const v = await login(), phone = newPhone();
    await phone.start(v.options);
    pickUp(phone);
    phone.fix({ coords: { latitude: 51.5, longitude: -0.12, accuracy: 20 } });
    document.hidden = true;
    window.fire("visibilitychange");
    window.listeners.clear(); // a discarded page gets no pagehide
    clock.now += 10_000;
    const stored = await v.finish(restarts ? await phone.start(v.options, HELD) : phone.load(v.options));
    assert.deepEqual([lifts(stored), stored.motion[0].t.at(-1), phone.tab.size], [[2420], restarts ? 14_700 : 4700, 0]);
    assert.ok(stored.device.id);
    assert.deepEqual([stored.location.lat, stored.capture.unavailable?.location], [51.5, undefined]);
  });
}

test("a reload after a wrong code sends the same motion", async () => {
  const v = await login(), phone = newPhone(), c = await phone.start(v.options);
  pickUp(phone);
  await assert.rejects(c.check("1"), { code: "wrong-code" });
  const again = await phone.start(v.options);
  phone.hold(70_000, HELD);
  const stored = await v.finish(again);
  assert.deepEqual([lifts(stored), stored.motion[0].t.at(-1)], [[2420], 4700]);
});

test("another verification's recording is never taken up", async () => {
  const phone = newPhone();
  await phone.start({ token: "one.secret" });
  pickUp(phone);
  assert.deepEqual((await recorded(await phone.start({ token: "two.secret" }))).motion[0].t, [0]);
});

test("stop removes what was saved before a reload", async () => {
  const phone = newPhone();
  await phone.start();
  const reloaded = phone.load();
  assert.equal(phone.tab.size, 1);
  reloaded.stop();
  assert.equal(phone.tab.size, 0);
});
