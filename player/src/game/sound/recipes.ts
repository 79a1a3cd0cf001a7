/** What each sound is made of, and the words that stand for it. */
import type { Cue } from "../../schema";
import type { Layer } from "./layers";

export type Sound = NonNullable<Cue["sound"]> | "footstep";

/** Empty for a sound that tells the reader nothing. */
export const CAPTIONS: Record<Sound, string> = {
  dig: "Scrabbling in the earth",
  shake: "A wet shake",
  bark: "Woof, woof!",
  rattle: "It rattles",
  unlock: "The lock clicks",
  creak: "A long creak",
  match: "A match flares",
  whoosh: "Whoosh",
  thud: "Thud",
  splash: "Splash",
  pick_up: "A rustle",
  chime: "A bright chime",
  growl: "A low growl",
  cry: "A small cry",
  thunder: "Thunder rolls",
  footstep: "",
};

function each(times: number[], layers: (index: number) => Layer[]): Layer[] {
  return times.flatMap((at, index) => layers(index).map((layer) => ({ ...layer, at })));
}

function knock(hertz: number, level: number, seconds: number): Layer {
  return { of: ["sine", hertz, hertz / 2], level, seconds };
}

function band(level: number, seconds: number, q: number, ...hertz: number[]): Layer {
  return { of: "hiss", level, seconds, filter: ["bandpass", q, ...hertz] };
}

function rumble(level: number, seconds: number, ...hertz: number[]): Layer {
  return { of: "hiss", level, seconds, filter: ["lowpass", 0, ...hertz] };
}

/** Small metal parts ring at pitches that make no chord. */
function clink(hertz: number, level: number): Layer[] {
  return [band(3 * level, 0.07, 9, hertz), band(2 * level, 0.05, 12, 1.73 * hertz)];
}

function bell(hertz: number): Layer[] {
  return [
    { of: ["sine", hertz], level: 0.11, seconds: 1.5, swell: 0.004 },
    { of: ["sine", 3 * hertz], level: 0.014, seconds: 0.5, swell: 0.01 },
  ];
}

/** A throat's buzz, shaped by a mouth that opens and shuts. */
function woof(hertz: number): Layer[] {
  const of: Layer["of"] = ["sawtooth", 0.8 * hertz, 1.25 * hertz, hertz, 0.7 * hertz];
  const voiced = { of, seconds: 0.26, swell: 0.08, hold: 0.24, flutter: 85 };
  return [
    { ...voiced, level: 0.55, filter: ["bandpass", 2.5, 420, 900, 620, 350] },
    { ...voiced, level: 0.3, filter: ["bandpass", 4, 1000, 1650, 1200, 800] },
    { ...band(0.4, 0.2, 1.5, 800, 1400, 600), swell: 0.1, hold: 0.15 },
  ];
}

export const RECIPES: Record<Sound, Layer[]> = {
  dig: each([0, 0.19, 0.36, 0.56, 0.73, 0.93, 1.1], (index) => [
    { ...band(0.55, 0.22, 0.9, 1300 + 300 * (index % 2), 450), swell: 0.14 },
    { of: "patter", level: 0.3, seconds: 0.3, swell: 0.3, filter: ["lowpass", 0, 2200] },
    knock(150, 0.07, 0.1),
  ]),
  shake: [
    { ...band(0.38, 1.5, 0.8, 500, 1100, 600), swell: 0.14, hold: 0.42, flutter: 11 },
    { ...rumble(0.6, 1.4, 260), swell: 0.14, hold: 0.42, flutter: 11 },
    { of: "patter", level: 0.16, seconds: 1.8, at: 0.15, swell: 0.2, hold: 0.35 },
  ],
  bark: each([0, 0.3], (index) => woof(index ? 370 : 400)),
  rattle: each([0, 0.09, 0.21, 0.29, 0.43], (index) => [
    ...clink(1250 + 260 * (index % 2), 0.45),
    knock(210, 0.13, 0.09),
  ]),
  unlock: [
    { ...band(0.4, 0.36, 5, 2200, 3100), swell: 0.3, hold: 0.3, flutter: 38 },
    ...each([0.36], () => clink(1900, 0.5)),
    ...each([0.5], () => [...clink(1150, 0.7), knock(260, 0.2, 0.14)]),
  ],
  // A hinge sticks and slips some dozens of times a second, and the door rings with each slip.
  creak: [640, 1130].map((hertz) => ({
    of: ["sawtooth", 38, 96, 150, 118, 175, 60],
    level: 0.62,
    seconds: 1.4,
    swell: 0.14,
    hold: 0.55,
    filter: ["bandpass", 8, hertz, 1.2 * hertz],
  })),
  match: [
    { ...band(0.16, 0.2, 1.4, 1900, 3800), swell: 0.4, hold: 0.2, flutter: 70 },
    { ...band(0.22, 1.3, 0.9, 1900, 800, 400), at: 0.16, swell: 0.08, hold: 0.1 },
    { of: "crackle", level: 0.16, seconds: 1, at: 0.2, hold: 0.4 },
  ],
  whoosh: [{ ...band(0.5, 0.55, 1.7, 320, 1250, 450), swell: 0.36, hold: 0.08 }],
  thud: [knock(150, 0.3, 0.28), rumble(0.7, 0.14, 700, 200)],
  splash: [
    { ...band(0.32, 0.8, 0.6, 700, 2300, 1300), swell: 0.04, hold: 0.08 },
    ...each([0.02, 0.17, 0.26, 0.4], (index) => [
      {
        of: ["sine", 330 + 150 * index, 760 + 290 * index],
        level: 0.1 / (1 + index),
        seconds: 0.13,
      },
    ]),
  ],
  pick_up: [
    { ...band(0.2, 0.16, 1, 1200, 2400), swell: 0.25 },
    { of: ["triangle", 440, 740, 780], level: 0.16, seconds: 0.26, at: 0.05, swell: 0.1 },
  ],
  chime: each([0, 0.11, 0.22], (index) => bell([659.3, 784, 1046.5][index])),
  growl: [
    {
      of: ["sawtooth", 74, 92, 84, 66],
      level: 0.17,
      seconds: 1.5,
      swell: 0.16,
      hold: 0.5,
      flutter: 27,
      filter: ["lowpass", 6, 330, 620, 340],
    },
    { ...band(0.4, 1.4, 2, 380, 620, 340), swell: 0.2, hold: 0.45, flutter: 27 },
  ],
  cry: each([0, 0.5], (index) => [
    {
      of: ["triangle", 560, 830 - 70 * index, 740 - 70 * index, 480],
      level: 0.13,
      seconds: 0.55 + 0.25 * index,
      swell: 0.16,
      hold: 0.36,
      flutter: 13,
    },
  ]),
  thunder: [
    { ...rumble(0.6, 1.5, 1700, 420, 160), swell: 0.03, hold: 0.06, flutter: 17 },
    { ...rumble(1.5, 5.5, 330, 150, 90), at: 0.1, swell: 0.06, hold: 0.2, flutter: 2.3 },
    { ...rumble(1.4, 5, 190, 110, 70), at: 1, swell: 0.14, hold: 0.22, flutter: 3.7 },
  ],
  footstep: [knock(115, 0.05, 0.12), { ...band(0.15, 0.16, 0.8, 900, 420), swell: 0.1 }],
};
