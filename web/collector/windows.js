/** @import * as T from "./types/core.js" */
import { columns, distance, GAP_MS, MOST_SAMPLES, MOST_SWIPES, round, STILL, strokeOf } from "./recording.js";

export const WINDOW_MS = 5000; // what the service judges at a time: about five strides

/**
 * Cuts motion into windows that do not overlap, by the accelerometer's own times, and
 * passes on those in which the device moved or was swiped. It holds one window at most.
 * @param {(window: T.MotionWindow) => void} onWindow
 */
export function createCutter(onWindow) {
  /** @type {T.MotionWindow["streams"]} */
  let streams = { accelerometer: [], gyroscope: [] };
  /** @type {T.Point[][]} */
  let swipes = [];
  const clear = () => void ([streams, swipes] = [{ accelerometer: [], gyroscope: [] }, []]);
  return {
    clear,
    /** @type {T.Sink["swipe"]} With no accelerometer to cut by, a stroke is a window by itself. */
    swipe(points) {
      if (!streams.accelerometer.length) onWindow({ from: points[0].t, to: points[0].t, streams, swipes: [points] });
      else if (swipes.length < MOST_SWIPES) swipes.push(points);
    },
    /** @type {(sensor: T.MotionSensor, t: number, reading: number[]) => void} */
    add(sensor, t, reading) {
      const { accelerometer } = streams;
      if (sensor === "accelerometer" && accelerometer.length) {
        const [from, ...first] = accelerometer[0], [last] = accelerometer[accelerometer.length - 1];
        if (Math.abs(t - last) > GAP_MS) clear();
        else if (t - from >= WINDOW_MS) {
          const window = { from, to: t, streams, swipes };
          clear();
          if (window.swipes.length || accelerometer.some(([, ...axes]) => distance(axes, first) > STILL)) onWindow(window);
        }
      }
      const rows = streams[sensor];
      if (rows.length < MOST_SAMPLES) rows.push([Math.max(t, rows[rows.length - 1]?.[0] ?? t), ...reading]);
    },
  };
}

/**
 * A window as the evidence's motion and swipes, with times that count from origin.
 * @param {T.MotionWindow} window
 * @param {number} origin
 */
export function partsOf({ from, to, streams, swipes }, origin) {
  const clock = (/** @type {number} */ t) => round(Math.max(0, t - origin), 1);
  const motion = Object.entries(streams).flatMap(([sensor, all]) => {
    const rows = all.filter(([t]) => t >= from && t < to).map(([t, ...axes]) => [clock(t), ...axes.map((v) => round(v, 3))]);
    return rows.length ? [{ sensor, ...columns(rows, ["t", "x", "y", "z"]) }] : [];
  });
  return { motion, swipes: swipes.map((points) => strokeOf(points, clock)) };
}
