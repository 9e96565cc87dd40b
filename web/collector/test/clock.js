// A clock that moves only when told to.
export const clock = { now: 5000, hurried: new Set() };

performance.now = () => clock.now;
Date.now = () => 1_800_000_000_000 + clock.now;

// Timers of the lengths in clock.hurried, and the pauses between retries, fire at once.
const { setTimeout } = globalThis;
globalThis.setTimeout = (run, ms, ...rest) => setTimeout(run, ms === 250 || ms === 750 || clock.hurried.has(ms) ? 0 : ms, ...rest);

export const turn = () => new Promise(setImmediate);
