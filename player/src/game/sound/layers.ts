/** A sound is a few layers, each a note or a noise that swells, is filtered and dies away. */
import { type Noise, noiseSource } from "./noise";

/** A fade cannot reach zero by ratios, so it stops 60 dB down. */
const FADED = 0.001;

export interface Layer {
  /** A wave, with the hertz that its pitch glides through; or a noise. */
  of: Noise | [wave: OscillatorType, ...hertz: number[]];
  level: number;
  seconds: number;
  /** Seconds after the sound's start. */
  at?: number;
  /** The shares of its length that it takes to swell, and for which it then holds. */
  swell?: number;
  hold?: number;
  /** With the hertz that it glides through. */
  filter?: [type: BiquadFilterType, q: number, ...hertz: number[]];
  /** How often a second its loudness wavers. */
  flutter?: number;
}

function glide(param: AudioParam, values: number[], start: number, seconds: number): void {
  param.setValueAtTime(values[0], start);
  for (let i = 1; i < values.length; i++) {
    param.exponentialRampToValueAtTime(values[i], start + (seconds * i) / (values.length - 1));
  }
}

/** Moves `param` by `depth` to either side of its own value. It is not yet started. */
export function waver(context: BaseAudioContext, param: AudioParam, hertz: number, depth: number) {
  const wave = new OscillatorNode(context, { frequency: hertz });
  wave.connect(new GainNode(context, { gain: depth })).connect(param);
  return wave;
}

/** `pitch` scales every frequency, and `skip` is how many seconds into a noise it begins. */
export function playLayer(layer: Layer, out: AudioNode, pitch: number, skip: number): void {
  const { context } = out;
  const { of, level, seconds, at = 0, swell = 0.03, hold = 0, filter, flutter } = layer;
  const start = context.currentTime + at;
  const tune = (param: AudioParam, hertz: number[]) =>
    glide(
      param,
      hertz.map((value) => value * pitch),
      start,
      seconds,
    );
  let source: AudioScheduledSourceNode;
  if (typeof of === "string") {
    const noise = noiseSource(context, of);
    noise.start(start, skip + at);
    source = noise;
  } else {
    const [type, ...hertz] = of;
    const note = new OscillatorNode(context, { type });
    tune(note.frequency, hertz);
    note.start(start);
    source = note;
  }
  source.stop(start + seconds);

  let last: AudioNode = source;
  if (filter) {
    const [type, Q, ...hertz] = filter;
    const shaped = new BiquadFilterNode(context, { type, Q });
    tune(shaped.frequency, hertz);
    last = last.connect(shaped);
  }
  if (flutter) {
    const shaken = new GainNode(context, { gain: 0.6 });
    const wave = waver(context, shaken.gain, flutter, 0.4);
    wave.start(start);
    wave.stop(start + seconds);
    last = last.connect(shaken);
  }
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain
    .setValueAtTime(0, start)
    .linearRampToValueAtTime(level, start + swell * seconds)
    .setValueAtTime(level, start + (swell + hold) * seconds)
    .exponentialRampToValueAtTime(level * FADED, start + seconds);
  last.connect(envelope).connect(out);
}
