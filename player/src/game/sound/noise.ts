/** The raw stuff of unpitched sounds, as buffers that loop without a seam. */
import { chance } from "../chance";

/** Of unlike lengths, so that two loops together do not come round for minutes. */
const SECONDS = { hiss: 3.1, patter: 5.3, crackle: 7.9 };

type Fill = (samples: Float32Array, rate: number, random: () => number) => void;
export type Noise = keyof typeof SECONDS;

/** A struck note that dies away at once: a drop on a leaf, or a snap of wood. */
function tap(samples: Float32Array, start: number, level: number, step: number, life: number) {
  for (let i = 0; i < 6 * life; i++) {
    samples[(start + i) % samples.length] += level * Math.sin(step * i) * Math.exp(-i / life);
  }
}

/** Most taps are faint and a few are near, which is what tells them from a hiss. */
function taps(perSecond: number, [low, high]: number[], seconds: number, rarity: number): Fill {
  return (samples, rate, random) => {
    for (let left = (perSecond * samples.length) / rate; left > 0; left--) {
      const step = (2 * Math.PI * low * (high / low) ** random()) / rate;
      const life = seconds * rate * (0.4 + random());
      tap(samples, Math.floor(random() * samples.length), random() ** rarity, step, life);
    }
  };
}

const FILLS: Record<Noise, Fill> = {
  hiss: (samples, _, random) => {
    for (let i = 0; i < samples.length; i++) samples[i] = 2 * random() - 1;
  },
  patter: taps(260, [700, 4800], 0.0012, 5),
  crackle: taps(34, [600, 4200], 0.0006, 4),
};

const made = new WeakMap<BaseAudioContext, Partial<Record<Noise, AudioBuffer>>>();

function bufferOf(context: BaseAudioContext, noise: Noise): AudioBuffer {
  const rate = context.sampleRate;
  const buffer = context.createBuffer(2, Math.round(SECONDS[noise] * rate), rate);
  for (const side of [0, 1]) FILLS[noise](buffer.getChannelData(side), rate, chance(side + 1));
  return buffer;
}

/** Not yet started. Its two channels differ, so that it surrounds the listener. */
export function noiseSource(context: BaseAudioContext, noise: Noise): AudioBufferSourceNode {
  const buffers = made.get(context) ?? {};
  made.set(context, buffers);
  buffers[noise] ??= bufferOf(context, noise);
  return new AudioBufferSourceNode(context, { buffer: buffers[noise], loop: true });
}
