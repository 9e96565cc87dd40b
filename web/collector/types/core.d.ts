export type Mode = "natural" | "prompted";
export type MotionSensor = "accelerometer" | "gyroscope";

export interface Options {
  /** Tacit's address, without `/v1`. */
  url: string;
  /** The verification's `device_token`. */
  token: string;
  /** The default is `natural`. */
  mode?: Mode;
  /** Sensors beyond the platform's own. */
  sources?: Source[];
  /** Hears of evidence that `check` could not upload. The check goes ahead regardless. */
  onUploadError?(error: TacitError): void;
}

export interface Sensors {
  /** The sensors that have reported. */
  working: string[];
  /** Why each of the others has not. `pending` may yet report. */
  unavailable: Record<string, string>;
}

export interface DeviceStatus {
  status: "waiting" | "pending" | "finished" | "failed" | "expired" | "canceled";
  expires_in?: number;
  resend_in?: number;
  attempts_left?: number;
  /** The latest SMS was refused by the gateway, or reported undelivered. Offer `resend`. */
  send_failed?: boolean;
}

export interface Collector {
  /** May change until the first `check` or `evidence`. */
  mode: Mode;
  /** Starts recording. Call it from a tap, before any `await`. A missing sensor never rejects it. */
  start(): Promise<Sensors>;
  /** Turns the sensors off. What they recorded can still be sent. */
  stop(): void;
  /** Resolves once the phone has lain flat and still for a second. Rejects on abort or `stop`. */
  atRest(options?: { signal?: AbortSignal }): Promise<void>;
  /** Resolves once the phone has left its rest and settled. Rejects on abort or `stop`. */
  lifted(options?: { signal?: AbortSignal }): Promise<void>;
  /** Marks that the customer has just been told to pick the phone up. The last three count. */
  cue(): void;
  /** Records the customer's answer. A no also stops and discards the recording. */
  consent(given: boolean, wording?: string): Promise<DeviceStatus>;
  /** Sends an SMS that was held by `send: "on_ready"`. */
  ready(): Promise<DeviceStatus>;
  resend(): Promise<DeviceStatus>;
  status(): Promise<DeviceStatus>;
  /** Uploads the evidence, if recording was started, and checks the code. A right code stops the collector. */
  check(code: string): Promise<DeviceStatus>;
  /** The evidence and its `Tacit-Proof` header, for a server to pass on byte for byte. */
  evidence(): Promise<Signed>;
}

export interface Signed { body: string; proof?: string }

export type MonitorOptions = {
  /** Hears of a window that was lost. The monitor carries on. */
  onUploadError?(error: TacitError): void;
  /** Hears that the monitor has stopped itself, on a 401, 403 or 409. A lock is never revealed. */
  onEnd?(error: TacitError): void;
} & ({
  /** Tacit's address, without `/v1`. */
  url: string;
  /** The session's `session_token`. */
  token: string;
  session?: undefined;
  relay?: undefined;
} | {
  /** The session's `id`. */
  session: string;
  /** Takes each window to your own server, and resolves to its reply, such as `fetch` gives. */
  relay(window: Signed): Promise<{ status: number }>;
  url?: undefined;
  token?: undefined;
});

export interface Monitor {
  /** Starts sending windows. In a page, call it from a tap, before any `await`. A missing sensor never rejects it. */
  start(): Promise<Sensors>;
  /** Turns the sensors off, and discards what has not been sent. */
  stop(): void;
}

export class TacitError extends Error {
  constructor(problem: Problem);
  /** The API's error code; `offline` if no reply came; `unavailable` if the reply was not Tacit's. */
  code: string;
  /** The HTTP status, or 0. */
  status: number;
  field: string | undefined;
  attemptsLeft: number | undefined;
  /** In seconds. */
  retryAfter: number | undefined;
  verificationStatus: string | undefined;
}

export interface Problem {
  code: string;
  status: number;
  detail?: string;
  field?: string;
  attempts_left?: number;
  retry_after?: number;
  verification_status?: string;
}

/** Supplies sensors. `Collector.start` waits for `start`, so slow work should report later. */
export interface Source {
  /** The names under which it reports, such as `wifi`. */
  sensors: string[];
  start(sink: Sink): void | Promise<void>;
}

/** Takes a source's readings. Every time is in milliseconds on the clock of `performance.now()`. */
export interface Sink {
  /** In m/s² with gravity (face up is z = +9.81), or in rad/s. A reading that is not finite is dropped. */
  motion(sensor: MotionSensor, t: number, x: number, y: number, z: number): void;
  /** A fix or a scan replaces the one before. */
  location(fix: { lat: number; lon: number; accuracy_m?: number; mock?: boolean }): void;
  wifi(scan: { bssid: string; rssi?: number; age_ms?: number }[]): void;
  bluetooth(scan: { address: string; rssi?: number }[]): void;
  /** Records a press, and returns a function that records its release. */
  key(down: number, touch?: KeyTouch): (up: number) => void;
  swipe(points: Point[]): void;
  unavailable(sensor: string, reason: string): void;
  /** Registers a clean-up, which runs at once if the collector has already stopped. */
  onStop(end: () => unknown): void;
}

/** `x` and `y` are measured from the key's own corner, never the screen's. */
export interface KeyTouch { x?: number; y?: number; pressure?: number; size?: number }
export interface Point { t: number; x: number; y: number; pressure?: number; size?: number }
export interface DeviceInfo { kind?: "phone" | "tablet"; brand?: string; manufacturer?: string; model?: string }

/** A P-256 key that stays on the device. */
export interface Signer {
  /** The uncompressed point: 65 bytes. */
  publicKey: ArrayBuffer | Uint8Array;
  /** ECDSA over the message's SHA-256, as r and s of 32 bytes each: not DER. */
  sign(message: Uint8Array<ArrayBuffer>): Promise<ArrayBuffer | Uint8Array>;
}

// The rest is shared by the collector's own files, and no entry point exports it.

export interface Identity { id?: string; signer?: Signer }
export interface Platform {
  name: string;
  device?: DeviceInfo;
  sources: Source[];
  identity(): Promise<Identity>;
  randomId(): string;
  /** Takes the place of a login's recording. */
  record?(draft?: Draft): Recording;
  /** Carries a recording over a reload. `take` removes what was saved; `keep` returns a function that ends the saving. */
  drafts?: { take(verification: string): Draft | undefined; keep(verification: string, draft: Draft): () => void };
}
export interface Recording {
  kept: Draft;
  posture: { state: Posture };
  motion(sensor: MotionSensor, t: number, reading: number[]): void;
  cue(): void;
  key: Sink["key"];
  swipe: Sink["swipe"];
  seal(mode: Mode): NonNullable<Draft["sealed"]> & Pick<Draft, "keys" | "swipes">;
}
/** Whether the page or app is out of view. `watch` returns a function that ends the watching. */
export interface Foreground { hidden(): boolean; watch(changed: () => void): () => void }
/** Rows of t, x, y and z, on the sensors' clock. `to` is where the next window starts. */
export interface MotionWindow { from: number; to: number; streams: Record<MotionSensor, number[][]>; swipes: Point[][] }
export interface Key extends KeyTouch { down: number; up?: number }
/** A recording as plain data. Its times are milliseconds since `epoch`. */
export interface Draft {
  epoch: number;
  latest: number;
  /** Rows of t, x, y and z, by sensor. */
  streams: Record<string, number[][]>;
  cues: number[];
  lift?: number;
  location?: object;
  keys: Key[];
  swipes: object[];
  sealed?: { mode: Mode; cues: number[]; motion: object[] };
}
export type Posture = "unknown" | "resting" | "rising" | "lifted";
export type TouchSink = Pick<Sink, "key" | "swipe" | "unavailable">;
export type Call = (action: string, request?: { body?: string; headers?: Record<string, string>; once?: boolean }) => Promise<DeviceStatus>;
