/** @import * as T from "./types/core.js" */

// The service's limits, or shares of them small enough for five guesses to fit in 2 MiB.
const SPAN_MS = 59_990;
export const MOST_SAMPLES = 6000;
const MOST_CUES = 3;
const CUE_GAP_MS = 2000;
const MOST_KEYS = 100;
export const MOST_SWIPES = 10;
const MOST_POINTS = 150;

const LEAD_MS = 2000; // rest kept before a pickup; the service reads 1 s
const TAKE_MS = 8000; // time to react, and the 5 s that a pickup may last
const BURST_MS = 10; // keys this close are autofill's: fingers take several times as long

// Accelerations are in m/s².
const SMOOTH_MS = 100; // damps the phone's own buzz, and a knock on the table
export const GAP_MS = 500; // thirty missed events: the page was hidden
const FLAT = 9.3; // gravity on z within about 18° of level
export const STILL = 0.3; // three steps of a browser's rounding
const REST_MS = 1000;
const REACH = 1.5; // a turn of 9°, the least that the service takes for a pickup
const STEADY = 1; // a hand that is holding the phone to read it
const SETTLE_MS = 700; // the service reads 500 ms beyond the movement
const RISE_MS = 5000;

/** @type {(value: number, places: number) => number} */
export const round = (value, places) => Math.round(value * 10 ** places) / 10 ** places;
/** @type {(a: number[], b: number[]) => number} */
export const distance = (a, b) => Math.hypot(...a.map((v, i) => v - b[i]));
/** @type {<V>(list: V[], most: number) => V[]} */
const thin = (list, most) => list.filter((_, i) => i % Math.ceil(list.length / most) === 0);
/** @type {(rows: number[][], names: string[]) => Record<string, number[]>} */
export const columns = (rows, names) => Object.fromEntries(names.map((name, i) => [name, rows.map((row) => row[i])]));
/** @type {(points: T.Point[], clock: (t: number) => number) => Record<string, number[]>} */
export const strokeOf = (points, clock) => columns(
  thin(points, MOST_POINTS).map((p) => [clock(p.t), ...[p.x, p.y, p.pressure ?? 0, p.size ?? 0].map((v) => round(v, 2))]),
  ["t", "x", "y", "pressure", "size"],
);

/**
 * Follows the accelerometer from rest to the hand, and calls onLift as the phone leaves its rest.
 * @param {(t: number) => void} onLift
 */
export function createPosture(onLift) {
  let last = -Infinity, roseAt = 0;
  let smooth = [0, 0, 0], rest = smooth;
  const [stillFor, steadyFor] = [STILL, STEADY].map((radius) => {
    let centre = smooth, since = 0;
    return (/** @type {number} */ t, /** @type {boolean} */ gap) => {
      if (gap || distance(smooth, centre) > radius) [centre, since] = [smooth, t];
      return t - since;
    };
  });
  const posture = {
    /** @type {T.Posture} */
    state: "unknown",
    /** @type {(t: number, reading: number[]) => void} */
    add(t, reading) {
      const gap = t - last > GAP_MS, weight = gap ? 1 : 1 - Math.exp((last - t) / SMOOTH_MS);
      smooth = smooth.map((v, i) => v + weight * (reading[i] - v));
      last = t;
      const still = stillFor(t, gap), steady = steadyFor(t, gap);
      if (posture.state === "rising") {
        if (Math.min(steady, t - roseAt) >= SETTLE_MS || t - roseAt >= RISE_MS) posture.state = "lifted";
      } else if (still >= REST_MS && Math.abs(smooth[2]) > FLAT) {
        [posture.state, rest] = ["resting", smooth];
      } else if (posture.state === "resting" && distance(smooth, rest) > REACH) {
        [posture.state, roseAt] = ["rising", t];
        if (!gap) onLift(t);
      }
    },
  };
  return posture;
}

/**
 * Keeps motion and touches. It is given times on the clock of performance.now().
 * @param {T.Draft} [draft] what an earlier load of the page had recorded
 */
export function createRecording(draft) {
  /** @type {T.Draft} */
  const kept = draft ?? { epoch: Date.now(), latest: 0, streams: {}, cues: [], keys: [], swipes: [] };
  const origin = performance.now() - (draft ? Math.max(Date.now() - kept.epoch, kept.latest) : 0);
  const clock = (/** @type {number} */ t) => round(Math.max(0, t - origin), 1);
  let prunedAt = 0;

  const posture = createPosture((t) => {
    // Once typing has begun, a later lift is not the one that answered the SMS.
    if (kept.lift !== undefined && kept.keys.length) return;
    const answersCue = (kept.lift ?? -1) < kept.cues[kept.cues.length - 1];
    kept.lift = t;
    if (answersCue) dropCuesFarFrom(t);
  });

  /** @param {number} t the start of a pickup that must fit in one span with the cues */
  function dropCuesFarFrom(t) {
    kept.cues = kept.cues.filter((cue) => t + TAKE_MS <= cue - LEAD_MS + SPAN_MS);
  }

  /** The span to send: the latest, unless that would lose a cue or the last pickup. */
  function span(/** @type {number | undefined} */ anchor) {
    const end = Math.min(kept.latest, (anchor ?? Infinity) - LEAD_MS + SPAN_MS);
    return (/** @type {number[]} */ [t]) => t <= end && t >= end - SPAN_MS;
  }

  return {
    kept,
    posture,
    /** @type {(sensor: T.MotionSensor, time: number, reading: number[]) => void} */
    motion(sensor, time, reading) {
      const rows = kept.streams[sensor] ?? [];
      const t = Math.max(clock(time), rows[rows.length - 1]?.[0] ?? 0);
      kept.latest = Math.max(kept.latest, t);
      if (sensor === "accelerometer") posture.add(t, reading);
      if (kept.sealed) return;
      rows.push([t, ...reading.map((v) => round(v, 3))]);
      kept.streams[sensor] = rows;
      if (t - prunedAt < TAKE_MS) return;
      prunedAt = t;
      const spans = [undefined, kept.lift, kept.cues[0]].map(span);
      for (const [name, all] of Object.entries(kept.streams)) {
        kept.streams[name] = all.filter((row) => spans.some((holds) => holds(row)));
      }
    },
    cue() {
      const t = clock(performance.now());
      dropCuesFarFrom(t);
      kept.cues = [...kept.cues.filter((cue) => t > cue + CUE_GAP_MS), t].slice(-MOST_CUES);
    },
    /** @type {T.Sink["key"]} */
    key(time, touch = {}) {
      /** @type {T.Key} */
      const key = { down: clock(time) };
      // Whole pixels, since a fraction could tell one key's edge from another's.
      for (const [name, places] of /** @type {const} */ ([["x", 0], ["y", 0], ["pressure", 3], ["size", 2]])) {
        if (Number.isFinite(touch[name])) key[name] = round(Number(touch[name]), places);
      }
      if (kept.keys.length < MOST_KEYS) kept.keys.push(key);
      return (up) => void (key.up = Math.max(key.down, clock(up)));
    },
    /** @type {T.Sink["swipe"]} */
    swipe(points) {
      if (kept.swipes.length < MOST_SWIPES) kept.swipes.push(strokeOf(points, clock));
    },
    /**
     * The first call fixes the motion, mode and cues. Sending them again then
     * replaces what the service holds, where later motion would be added to it.
     * @param {T.Mode} mode
     */
    seal(mode) {
      if (!kept.sealed) {
        const cues = mode === "prompted" ? kept.cues : [];
        const holds = span(cues[0] ?? kept.lift);
        const motion = Object.entries(kept.streams)
          .map(([sensor, rows]) => ({ sensor, rows: thin(rows.filter(holds), MOST_SAMPLES) }))
          .filter(({ rows }) => rows.length)
          .map(({ sensor, rows }) => ({ sensor, ...columns(rows, ["t", "x", "y", "z"]) }));
        [kept.sealed, kept.streams] = [{ mode, cues, motion }, {}];
      }
      const keys = [...kept.keys].sort((a, b) => a.down - b.down)
        .filter((key, i, all) => ![all[i - 1], all[i + 1]].some((next) => Math.abs(next?.down - key.down) < BURST_MS));
      return { ...kept.sealed, keys, swipes: kept.swipes };
    },
  };
}
