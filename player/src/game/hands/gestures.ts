/** What the hands can do, as postures at moments. All are written for the right hand. */
import type { Posture, Tool } from "./anatomy";

export type Grip = "pinch" | "cup" | "armful";

/** With `aimed`, `at` counts from what the hand is reaching for, and not from the eye. */
export type Key = Partial<Posture> & {
  aimed?: boolean;
  /** `at` is for the tip of something this many metres long that is pinched, and not for the hand. */
  tip?: number;
};
/** Each key changes the one before it, and the first changes the hand's posture at rest. */
export type Track = [seconds: number, key: Key][];

export interface Gesture {
  track: Track;
  /** The left hand's part, where it takes both. */
  other?: Track;
  tools?: [acting: Tool, other: Tool];
  /** The second at which it takes effect. */
  contact: number;
  /** The second from which a match burns. */
  alight?: number;
  /** Whether it is done with what is carried. Otherwise a free hand does it. */
  withHeld?: boolean;
  /** Whether the reader steps up, and stoops, to what it is done to. */
  touches?: boolean;
}

export const AWAY: Posture = {
  at: [0.27, -0.5, -0.4],
  turn: [10, 15, -35],
  curl: [0.3, 0.25, 0.3],
  spread: 0.4,
};
export const READY: Posture = {
  at: [0.2, -0.16, -0.52],
  turn: [44, 20, -2],
  curl: [0.2, 0.1, 0.22],
  spread: 0.7,
};
export const HOLDS: Record<Grip, Posture> = {
  pinch: { at: [0.19, -0.13, -0.47], turn: [24, 30, -62], curl: [1, 0.66, 0.92], spread: 0 },
  cup: { at: [0.18, -0.14, -0.5], turn: [14, 28, -165], curl: [0.15, 0.25, 0.3], spread: 0.6 },
  armful: { at: [0.155, -0.15, -0.53], turn: [20, 12, -115], curl: [0.35, 0.2, 0.26], spread: 0.5 },
};

const OPEN: Key = { curl: [0, 0.04, 0.08], spread: 1 };
const SHUT: Key = { curl: [1, 0.75, 0.85], spread: 0 };
const REACH: Key = { ...OPEN, aimed: true, at: [0.02, -0.01, 0], turn: [28, 16, -5] };
const HANDLE: Key = { ...REACH, turn: [25, 20, -60] };
const AT_LOCK: Key = { ...HOLDS.pinch, aimed: true, tip: 0.11, turn: [10, 26, -55] };
const OFFER: Track = [
  [0.55, { aimed: true, at: [0.07, -0.06, 0] }],
  [0.8, OPEN],
  [1, {}],
];

/** Goes back and forth between two keys. */
function repeated(first: number, gap: number, times: number, there: Key, back: Key): Track {
  return Array.from({ length: 2 * times }, (_, i) => [first + gap * i, i % 2 ? back : there]);
}

export type GestureName = keyof typeof SCORES;

const SCORES = {
  talk: {
    contact: 0.2,
    track: [
      [0.3, { ...OPEN, at: [0.2, -0.01, -0.52], turn: [88, -75, -80] }],
      ...repeated(
        0.5,
        0.2,
        2,
        { at: [0.235, -0.02, -0.52], turn: [70, -75, -80] },
        { at: [0.175, -0.01, -0.52], turn: [108, -75, -80] },
      ),
    ],
  },
  take: {
    contact: 0.55,
    withHeld: true,
    touches: true,
    track: [
      [0.42, REACH],
      [0.62, SHUT],
    ],
  },
  give: { contact: 0.6, withHeld: true, touches: true, track: OFFER },
  put: { contact: 0.6, withHeld: true, touches: true, track: OFFER },
  unlock: {
    contact: 1.25,
    withHeld: true,
    touches: true,
    track: [
      [0.4, { ...AT_LOCK, at: [0.03, -0.02, 0.06] }],
      [0.65, { at: [0, 0, 0] }],
      [0.75, {}],
      [1.2, { turn: [4, 40, -135] }],
      [1.5, {}],
    ],
  },
  open: {
    contact: 0.5,
    touches: true,
    track: [
      [0.4, { ...REACH, turn: [62, 10, -12], at: [0.02, 0, 0.06] }],
      [0.5, {}],
      [1, { at: [0, 0.01, -0.12] }],
    ],
  },
  /** What becomes of opening something that will not open. */
  rattle: {
    contact: 0.55,
    touches: true,
    track: [
      [0.38, HANDLE],
      [0.52, SHUT],
      ...repeated(
        0.62,
        0.1,
        3,
        { at: [0.025, -0.015, 0.04], turn: [25, 20, -80] },
        { at: [0.02, -0.01, 0], turn: [25, 20, -55] },
      ),
    ],
  },
  strike: {
    contact: 1.9,
    alight: 0.72,
    touches: true,
    tools: ["match", "matchbox"],
    track: [
      [0.4, { ...HOLDS.pinch, at: [0.055, -0.085, -0.42], turn: [-4, 62, -50] }],
      [0.55, {}],
      [0.75, { at: [0.14, -0.08, -0.48], turn: [14, 45, -60] }],
      [1.05, { at: [0.11, -0.09, -0.42], turn: [30, 36, -62] }],
      [1.3, {}],
      [1.85, { aimed: true, tip: 0.06, at: [0, -0.02, 0], turn: [8, 32, -55] }],
      [2.15, {}],
    ],
    other: [
      [0.35, { ...HOLDS.pinch, at: [0.09, -0.12, -0.44], turn: [14, 30, -75] }],
      [0.95, {}],
      [1.5, AWAY],
    ],
  },
  pet: {
    contact: 0.5,
    touches: true,
    track: [
      [
        0.45,
        {
          aimed: true,
          at: [0.02, 0.02, -0.02],
          turn: [30, 34, 8],
          curl: [0.25, 0.12, 0.16],
          spread: 0.6,
        },
      ],
      ...repeated(
        0.8,
        0.33,
        3,
        { at: [0.05, -0.005, 0.02], turn: [24, 36, -8], curl: [0.35, 0.26, 0.3] },
        { at: [0.01, 0.025, -0.02], turn: [32, 32, 10], curl: [0.2, 0.08, 0.12] },
      ),
    ],
  },
  throw: {
    contact: 0.42,
    withHeld: true,
    track: [
      [
        0.24,
        { at: [0.25, -0.01, -0.42], turn: [62, 20, -45], curl: [0.6, 0.36, 0.42], spread: 0.7 },
      ],
      [0.3, {}],
      [0.46, { ...OPEN, at: [0.1, -0.04, -0.7], turn: [8, 12, -20] }],
      [0.7, { at: [0.07, -0.24, -0.6], turn: [-25, 22, -20] }],
    ],
  },
  shoo: {
    contact: 0.45,
    track: [
      [0.28, { at: [0.15, -0.11, -0.5], turn: [-12, 15, -12], curl: [0.4, 0.4, 0.45] }],
      ...repeated(
        0.44,
        0.17,
        3,
        { ...OPEN, at: [0.13, -0.04, -0.6], turn: [52, 10, -12] },
        { at: [0.15, -0.11, -0.5], turn: [-12, 15, -12], curl: [0.4, 0.4, 0.45] },
      ),
    ],
  },
} satisfies Record<string, Gesture>;

export const GESTURES: Record<GestureName, Gesture> = SCORES;
