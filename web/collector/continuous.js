import { _platform } from "./browser.js";
import { createMonitorCore } from "./monitor.js";
import { listen, watchSwipes } from "./touch.js";

export { TacitError } from "./client.js";

/** @type {typeof import("./types/continuous.js").createMonitor} */
export function createMonitor(options) {
  const { monitor, sink } = createMonitorCore(options, _platform(), {
    hidden: () => document.hidden,
    watch: (changed) => listen(window, { visibilitychange: changed }),
  });
  return { ...monitor, watchSwipes: (element) => watchSwipes(sink, element) };
}
