/** @import * as T from "./types/core.js" */
/** @typedef {WindowEventMap & DocumentEventMap} Events */

const KEY_TO_INPUT_MS = 100; // a keydown any older did not cause this input
const LEAST_SWIPE_PX = 24; // three times Android's touch slop

/** @type {WeakSet<EventTarget>} */
const keypads = new WeakSet();

/**
 * Adds passive listeners, and returns a function that removes them.
 * @param {EventTarget} target
 * @param {{[K in keyof Events]?: (event: Events[K]) => unknown}} handlers
 */
export function listen(target, handlers) {
  const entries = /** @type {[string, EventListener][]} */ (Object.entries(handlers));
  for (const [type, handler] of entries) target.addEventListener(type, handler, { capture: true, passive: true });
  return () => entries.forEach(([type, handler]) => target.removeEventListener(type, handler, { capture: true }));
}

/** @type {(sink: T.TouchSink, input: HTMLInputElement) => () => void} */
export function watchInput(sink, input) {
  /** @type {KeyboardEvent | undefined} */
  let down;
  /** @type {Map<string, (up: number) => void>} */
  const held = new Map();
  let length = input.value.length;
  return listen(input, {
    keydown: (event) => (down = event),
    beforeinput: () => (length = input.value.length),
    // Android's keyboards name no key, so only an input event shows that one was typed.
    input(event) {
      const { inputType = "", data, timeStamp } = /** @type {InputEvent} */ (event);
      const cause = down && timeStamp - down.timeStamp < KEY_TO_INPUT_MS ? down : undefined;
      const added = input.value.length - length;
      down = undefined;
      if (inputType === "insertText" ? data?.length === 1 : inputType === "insertCompositionText" && added === 1) {
        if (cause?.repeat) return;
        const release = sink.key((cause ?? event).timeStamp);
        // A soft keyboard's keyup follows at once, and says nothing of the finger.
        if (cause?.code && cause.keyCode !== 229) held.set(cause.code, release);
      } else if (!inputType.startsWith("delete")) {
        sink.unavailable("keys", inputType === "insertFromPaste" ? "paste" : "autofill");
      }
    },
    keyup({ code, timeStamp }) {
      held.get(code)?.(timeStamp);
      held.delete(code);
    },
  });
}

/** @type {(sink: T.TouchSink, keypad: Element) => () => void} */
export function watchKeypad(sink, keypad) {
  /** @type {Map<number, (up: number) => void>} */
  const held = new Map();
  keypads.add(keypad);
  return listen(keypad, {
    pointerdown({ target, pointerId, timeStamp, clientX, clientY, pressure, width }) {
      const key = /** @type {Element} */ (target).closest("button")?.getBoundingClientRect();
      // A place on the screen would name the digit. A place within the key does not.
      if (key) held.set(pointerId, sink.key(timeStamp, { x: clientX - key.left, y: clientY - key.top, pressure, size: width }));
    },
    pointerup({ pointerId, timeStamp }) {
      held.get(pointerId)?.(timeStamp);
      held.delete(pointerId);
    },
    pointercancel: ({ pointerId }) => held.delete(pointerId),
  });
}

/** @type {(sink: T.TouchSink, element: Element) => () => void} */
export function watchSwipes(sink, element) {
  /** @type {T.Point[] | undefined} */
  let stroke;
  /** @param {TouchEvent} event */
  function extend({ timeStamp, changedTouches: [touch] }) {
    stroke?.push({ t: timeStamp, x: touch.clientX, y: touch.clientY, pressure: touch.force, size: 2 * touch.radiusX || 0 });
  }
  // Touch events, since a browser cancels pointer events once it scrolls.
  return listen(element, {
    touchstart(event) {
      // A stroke that starts on a key would name it.
      const onKey = event.composedPath().some((node) => keypads.has(node) || /** @type {Element} */ (node).localName === "button");
      stroke = onKey || event.touches.length > 1 ? undefined : [];
      extend(event);
    },
    touchmove: extend,
    touchend(event) {
      extend(event);
      if (stroke?.some((p, _, [first]) => Math.hypot(p.x - first.x, p.y - first.y) >= LEAST_SWIPE_PX)) sink.swipe(stroke);
      stroke = undefined;
    },
  });
}
