import type { Collector, Options } from "./core.js";

export { TacitError } from "./core.js";
export type { DeviceStatus, Mode, Options, Sensors, Sink, Source } from "./core.js";

/** Each watcher records only between `start` and `stop`, and returns a function that removes it. */
export interface BrowserCollector extends Collector {
  /** Records when keys are typed in a text field, never which. */
  watchInput(input: HTMLInputElement): () => void;
  /** Records presses on the buttons inside an element, with each touch's place within its own key. */
  watchKeypad(element: Element): () => void;
  /** Records one-finger strokes, except those that start on a button or a keypad. */
  watchSwipes(element: Element): () => void;
}

export function createCollector(options: Options): BrowserCollector;
