import { _platform } from "./browser.js";
import { createMonitorCore } from "./monitor.js";
import { listen } from "./touch.js";

export { TacitError } from "./client.js";

/** @type {typeof import("./types/continuous.js").createMonitor} */
export const createMonitor = (options) => createMonitorCore(options, _platform(), {
  hidden: () => document.hidden,
  watch: (changed) => listen(window, { visibilitychange: changed }),
});
