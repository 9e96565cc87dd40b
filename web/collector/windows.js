/** @import * as T from "./types/core.js" */
import { columns, distance, GAP_MS, MOST_SAMPLES, round, STILL } from "./recording.js";

export const WINDOW_MS = 5000; // what the service judges at a time: about five strides

/**
 * Cuts motion into windows that do not overlap, by the accelerometer's own times, and
 * passes on those in which the device moved. It holds one window at most.
 * @param {(window: T.MotionWindow) => void} onWindow
 */
export function createCutter(onWindow) {
  /** @type {T.MotionWindow["streams"]} */
  let streams = { accelerometer: [], gyroscope: [] };
  const clear = () => void (streams = { accelerometer: [], gyroscope: [] });
  return {
    clear,
    /** @type {(sensor: T.MotionSensor, t: number, reading: number[]) => void} */
    add(sensor, t, reading) {
      const { accelerometer } = streams;
      if (sensor === "accelerometer" && accelerometer.length) {
        const [from, ...first] = accelerometer[0], [last] = accelerometer[accelerometer.length - 1];
        if (Math.abs(t - last) > GAP_MS) clear();
        else if (t - from >= WINDOW_MS) {
          const window = { from, to: t, streams };
          clear();
          if (accelerometer.some(([, ...axes]) => distance(axes, first) > STILL)) onWindow(window);
        }
      }
      const rows = streams[sensor];
      if (rows.length < MOST_SAMPLES) rows.push([Math.max(t, rows[rows.length - 1]?.[0] ?? t), ...reading]);
    },
  };
}

/**
 * A window as the evidence's motion, with times that count from origin.
 * @param {T.MotionWindow} window
 * @param {number} origin
 */
export const motionOf = ({ from, to, streams }, origin) => Object.entries(streams).flatMap(([sensor, all]) => {
  const rows = all.filter(([t]) => t >= from && t < to).map(([t, ...axes]) => [round(t - origin, 1), ...axes.map((v) => round(v, 3))]);
  return rows.length ? [{ sensor, ...columns(rows, ["t", "x", "y", "z"]) }] : [];
});
