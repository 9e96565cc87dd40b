import type { Monitor, MonitorOptions } from "./core.js";

export { TacitError } from "./core.js";
export type { Monitor, MonitorOptions, Sensors, Signed } from "./core.js";

/** Sends a session's motion, a window at a time, while the page is in view. */
export function createMonitor(options: MonitorOptions): Monitor & {
  /** Sends the strokes that start within an element too, and returns a function that stops watching it. */
  watchSwipes(element: Element): () => void;
};
