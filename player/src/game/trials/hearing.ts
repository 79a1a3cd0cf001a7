/** Renders sounds without playing them, and measures what comes out. */
import type { Mood } from "../../schema";
import { type Sound, Sounds } from "../sound";

const RATE = 22050;
/** Quieter than this is silence. */
const FLOOR = 0.002;

export interface HearingOptions {
  seconds: number;
  sound?: Sound;
  /** Where the sound is, for a reader at the origin who faces +Z. */
  position?: [number, number, number];
  mood?: Mood;
  sheltered?: boolean;
  muted?: boolean;
}

function rms(samples: Float32Array): number {
  return Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
}

export async function hear({ seconds, sound, position, mood, sheltered, muted }: HearingOptions) {
  const context = new OfflineAudioContext(2, Math.round(seconds * RATE), RATE);
  const sounds = new Sounds(context, Boolean(muted));
  if (mood) sounds.setMood(mood, Boolean(sheltered));
  if (sound) sounds.play(sound, position);
  const buffer = await context.startRendering();
  const [left, right] = [0, 1].map((channel) => buffer.getChannelData(channel));
  const change = left.map((sample, i) => sample - (left[i - 1] ?? 0));
  return {
    left: rms(left),
    right: rms(right),
    peak: left.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0),
    /** The second at which it falls silent. */
    lasts: left.findLastIndex((sample) => Math.abs(sample) > FLOOR) / RATE,
    /** Roughly the mean of its pitches. */
    hertz: (rms(change) / Math.max(rms(left), 1e-9)) * (RATE / (2 * Math.PI)),
  };
}
