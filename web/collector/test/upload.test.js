import assert from "node:assert/strict";
import { test } from "node:test";
import { TacitError } from "../browser.js";
import { login } from "./bank.js";
import { clock } from "./clock.js";
import { FLAT, newPhone, realCrypto, realFetch, recorded } from "./phone.js";

/** Puts a fault between the phone and the service, and returns the list of calls. */
function network(fault = (_, send) => send()) {
  const calls = [];
  globalThis.fetch = async (url, request) => {
    const call = { action: url.split("/").pop(), ...request };
    calls.push(call);
    return fault(call, () => realFetch(url, request));
  };
  return calls;
}
const down = () => Promise.reject(new TypeError("Failed to fetch"));

test("consent, ready, status and resend speak for the customer", async () => {
  const v = await login({ consent: undefined, send: "on_ready" }), c = await newPhone().start(v.options);
  assert.equal((await c.consent(true, "May we record?")).status, "waiting");
  assert.equal((await c.ready()).status, "pending");
  assert.equal((await c.status()).attempts_left, 5);
  await assert.rejects(c.resend(), { name: "TacitError", code: "resend-too-soon", status: 429, retryAfter: 30 });
  assert.ok((await v.finish(c)).motion);
  await assert.rejects(c.check("1"), { code: "not-pending", verificationStatus: "finished" });
});

test("nothing is uploaded or stored without a start, or after a decline", async () => {
  for (const declines of [false, true]) {
    const v = await login(), phone = newPhone(), c = declines ? await phone.start(v.options) : phone.load(v.options), calls = network();
    if (declines) await c.consent(false);
    else assert.deepEqual(await indexedDB.databases(), []);
    await assert.rejects(c.evidence(), /no evidence/);
    assert.equal(await v.finish(c), undefined);
    assert.ok(calls.every((call) => call.action !== "evidence"));
  }
});

test("wrong codes upload the motion once", async () => {
  const v = await login(), phone = newPhone(), c = await phone.start(v.options), calls = network();
  for (const attemptsLeft of [4, 3, 2, 1]) {
    phone.hold(50_000, FLAT);
    await assert.rejects(c.check("1"), (e) => e instanceof TacitError && e.status === 422 && e.attemptsLeft === attemptsLeft);
  }
  assert.equal((await v.finish(c)).motion[0].t.length, 2501);
  assert.equal(calls.filter((call) => call.body.includes('"motion"')).length, 1);
});

test("the fullest evidence can be relayed before each of five guesses", async () => {
  const v = await login(), phone = newPhone(), c = await phone.start(v.options);
  phone.play(300_000, () => [[-10.123, -10.123, -10.123], [-99.1, -99.1, -99.1]], 10);
  for (let guess = 0; guess < 5; guess++) {
    phone.fix({ coords: { latitude: guess, longitude: 0, accuracy: 5 } });
    const { body, proof } = await c.evidence();
    assert.ok(proof);
    await v.post("evidence", body, { "Tacit-Proof": proof });
  }
  await v.post("check", JSON.stringify({ code: await v.code() }));
  assert.equal((await v.stored()).motion[0].t.length, 6000);
});

test("a dropped upload and a lost reply are retried", async () => {
  const v = await login(), c = await newPhone().start(v.options);
  const calls = network((_, send) => (calls.length === 1 ? down() : [2, 4].includes(calls.length) ? send().then(down) : send()));
  assert.equal((await v.finish(c)).motion[0].t.length, 1);
  assert.deepEqual(calls.map((call) => call.action), ["evidence", "evidence", "evidence", "check", "check"]);
});

test("a guess that is repeated after going offline counts once", async () => {
  const v = await login(), c = newPhone().load(v.options), calls = network((_, send) => send().then(down));
  await assert.rejects(c.check("1"), { code: "offline", status: 0 });
  assert.equal(calls.length, 3);
  network();
  await assert.rejects(c.check("1"), { attemptsLeft: 4 });
});

test("an upload that hangs gives way to a small one, then to the code", async () => {
  const v = await login(), c = await newPhone().start(v.options);
  clock.hurried.add(8000);
  let hung = 0;
  network(({ body, signal }, send) => {
    if (!body.includes('"sensor"')) return send();
    clock.now += 8000;
    if (++hung === 2) clock.hurried.clear();
    return new Promise((_, reject) => signal.addEventListener("abort", reject));
  });
  const { device, motion, capture } = await v.finish(c);
  assert.deepEqual([hung, Boolean(device.id), motion, capture.unavailable.motion], [2, true, undefined, "upload_failed"]);
});

test("a proxy's error page for every upload does not stop the code", async () => {
  const errors = [], v = await login(), c = await newPhone().start({ ...v.options, onUploadError: (e) => errors.push(e.code) });
  network(({ action }, send) => (action === "evidence" ? new Response("<html>", { status: 502 }) : send()));
  assert.equal(await v.finish(c), undefined);
  assert.deepEqual(errors, ["unavailable", "unavailable"]);
});

test("a captive portal's 200 is not taken for a right code", async () => {
  const c = newPhone().load();
  network(() => new Response("<html>"));
  await assert.rejects(c.check("1"), { code: "unavailable" });
});

test("refused parts are left out, and the rest arrives", async () => {
  const v = await login(), phone = newPhone();
  const c = await phone.start({ ...v.options, sources: [{ sensors: ["wifi"], start: (sink) => sink.wifi([{ bssid: "?" }]) }] }, [0, 0, 1]);
  phone.fix({ coords: { latitude: 51.5, longitude: 0, accuracy: 5 } });
  const { device, location, capture } = await v.finish(c);
  assert.deepEqual([Boolean(device.id), location.lat, capture.unavailable], [true, 51.5, { motion: "refused", wifi: "refused" }]);
});

test("evidence without consent does not stop the code", async () => {
  const v = await login({ consent: undefined });
  assert.equal(await v.finish(await newPhone().start(v.options)), undefined);
});

test("a device stays known, and one that has lost its storage is stepped up once", async () => {
  let phone = newPhone(), user;
  const outcomes = [];
  for (const loses of [false, false, true, false]) {
    if (loses) phone = newPhone();
    const v = await login({ user });
    ({ user } = v);
    await v.finish(await phone.start(v.options));
    outcomes.push((await v.read()).status);
    if (loses) await v.post("feedback", '{"verdict": "genuine"}');
  }
  assert.deepEqual(outcomes, ["approved", "approved", "step_up", "approved"]);
});

test("two tabs agree on one id and one key, which cannot be exported", async () => {
  const phone = newPhone({ DeviceMotionEvent: undefined }), tabs = [phone.load(), phone.load()];
  await Promise.all(tabs.map((c) => c.start()));
  const [a, b] = await Promise.all(tabs.map((c) => c.evidence()));
  assert.deepEqual([JSON.parse(a.body).device.id, a.proof.split(".")[0]], [JSON.parse(b.body).device.id, b.proof.split(".")[0]]);
  const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const db = await result(indexedDB.open("tacit"));
  assert.equal((await result(db.transaction("device").objectStore("device").get("device"))).keys.privateKey.extractable, false);
});

for (const [name, indexedDB] of [["missing", undefined], ["hung", { open: () => ({}) }]]) {
  test(`with ${name} storage there is no id, and the code still works`, async () => {
    const v = await login(), phone = newPhone({ indexedDB, sessionStorage: undefined });
    clock.hurried.add(3000);
    const { device, capture } = await v.finish(await phone.start(v.options));
    assert.deepEqual([device.id, capture.unavailable.device_id], [undefined, "no_storage"]);
  });
}

test("without Web Crypto the id is sent unsigned", async () => {
  const c = await newPhone({ crypto: { getRandomValues: (bytes) => realCrypto.getRandomValues(bytes) } }).start();
  const { device, capture } = await recorded(c);
  assert.deepEqual([device.id.length, capture.unavailable.proof, (await c.evidence()).proof], [32, "unsupported", undefined]);
});
