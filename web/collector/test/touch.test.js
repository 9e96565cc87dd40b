import assert from "node:assert/strict";
import { test } from "node:test";
import { login } from "./bank.js";
import { clock } from "./clock.js";
import { newPhone, recorded, Target } from "./phone.js";

async function field() {
  const c = await newPhone().start(), input = Object.assign(new Target(), { value: "" });
  const unwatch = c.watchInput(input);
  function enter(data, inputType, key, after = 200) {
    clock.now += after;
    if (key) input.fire("keydown", key);
    input.fire("beforeinput");
    input.value += data;
    input.fire("input", { inputType, data });
    if (!key) return;
    clock.now += 80;
    input.fire("keyup", key);
  }
  return { c, enter, unwatch };
}

test("a keyboard gives times and nothing else, until it is unwatched", async () => {
  const { c, enter, unwatch } = await field();
  for (const digit of "47") enter(digit, "insertText", { key: digit, code: `Digit${digit}` });
  enter("", "deleteContentBackward", { code: "Backspace" });
  unwatch();
  enter("1", "insertText");
  assert.deepEqual((await recorded(c)).keys, [{ down: 200, up: 280 }, { down: 480, up: 560 }]);
});

test("Android's unidentified keys give a press without a hold", async () => {
  const { c, enter } = await field();
  for (const type of ["insertText", "insertCompositionText"]) enter("4", type, { key: "Unidentified", code: "", keyCode: 229 });
  assert.deepEqual((await recorded(c)).keys, [{ down: 200 }, { down: 480 }]);
});

for (const [name, reason, fill] of [
  ["paste", "paste", (enter) => enter("4", "insertFromPaste", { code: "KeyV" })],
  ["autofill", "autofill", (enter) => enter("123456", "insertReplacementText")],
  ["a keyboard's suggestion", "autofill", (enter) => enter("123456", "insertText")],
  ["a script, as with WebOTP,", "autofill", (enter) => enter("123456")],
  ["autofill that types each digit", undefined, (enter) => [..."123456"].forEach((digit) => enter(digit, "insertText", undefined, 2))],
]) {
  test(`${name} gives no keys`, async () => {
    const { c, enter } = await field();
    fill(enter);
    const { keys, capture } = await recorded(c);
    assert.deepEqual([keys, capture.unavailable.keys], [undefined, reason]);
  });
}

test("the same touch on different keys gives the same values", async () => {
  const v = await login(), c = await newPhone().start(v.options), keypad = new Target();
  c.watchKeypad(keypad);
  for (const [left, top] of [[8, 400], [122.67, 460.5], [237.33, 521]]) {
    const target = { closest: () => ({ getBoundingClientRect: () => ({ left, top }) }) };
    clock.now += 200;
    keypad.fire("pointerdown", { target, pointerId: 1, clientX: Math.round(left + 30), clientY: top + 20, pressure: 0.5, width: 22 });
    clock.now += 90;
    keypad.fire("pointerup", { pointerId: 1 });
  }
  keypad.fire("pointerdown", { target: { closest: () => null } });
  assert.deepEqual((await v.finish(c)).keys, [200, 490, 780].map((down) => ({ down, up: down + 90, x: 30, y: 20, pressure: 0.5, size: 22 })));
});

test("swipes leave out taps, and strokes that start on a key", async () => {
  const v = await login(), c = await newPhone().start(v.options), page = new Target(), keypad = new Target();
  c.watchSwipes(page);
  c.watchKeypad(keypad);
  for (const [on, length] of [[keypad, 100], [{ localName: "button" }, 100], [page, 3], [page, 100]]) {
    ["touchstart", "touchmove", "touchend"].forEach((type, i) => {
      const touches = [{ clientX: 50, clientY: (i * length) / 2, force: 0.25, radiusX: 10 }];
      clock.now += 10;
      page.fire(type, { touches, changedTouches: touches, composedPath: () => [on, page] });
    });
  }
  assert.deepEqual((await v.finish(c)).swipes, [{ t: [100, 110, 120], x: [50, 50, 50], y: [0, 50, 100], pressure: [0.25, 0.25, 0.25], size: [20, 20, 20] }]);
});
