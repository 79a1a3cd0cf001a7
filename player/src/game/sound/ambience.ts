/** The sounds that go on: rain, wind and fire. Each starts when it is first wanted. */
import { waver } from "./layers";
import { type Noise, noiseSource } from "./noise";

/** The time constant of a change, in seconds: about as long as it takes to pass a doorway. */
const EASING = 0.3;
/** Hertz above which the weather is not heard, in the open and through a roof. */
const CLEAR = 6000;
const MUFFLED = 620;
/** Metres a second at which the wind is at its loudest. */
const GALE = 8;

export function easeTo(context: BaseAudioContext, param: AudioParam, value: number): void {
  param.setTargetAtTime(value, context.currentTime, EASING);
}

function loop(noise: Noise, level: number, shape: BiquadFilterOptions, out: AudioNode) {
  const { context } = out;
  const source = noiseSource(context, noise);
  const filter = new BiquadFilterNode(context, shape);
  const gain = new GainNode(context, { gain: level });
  source.connect(filter).connect(gain).connect(out);
  // Loops of one noise start at different places in it, or they would ring together.
  source.start(0, filter.frequency.value % 2.9);
  return { hertz: filter.frequency, level: gain.gain };
}

function rain(out: AudioNode): void {
  loop("hiss", 0.055, { type: "bandpass", frequency: 1700, Q: 0.35 }, out);
  loop("hiss", 0.11, { type: "lowpass", frequency: 380 }, out);
  loop("patter", 0.11, { type: "lowpass", frequency: 4200 }, out);
}

function wind(out: AudioNode): void {
  const { context } = out;
  const { hertz, level } = loop("hiss", 0.24, { type: "bandpass", frequency: 390, Q: 3.2 }, out);
  loop("hiss", 0.13, { type: "lowpass", frequency: 170 }, out);
  // A gust is both higher and louder. Two slow waves keep the gusts from coming to a beat.
  for (const gusts of [0.11, 0.173]) {
    waver(context, hertz, gusts, 75).start();
    waver(context, level, gusts, 0.08).start();
  }
}

function fire(out: AudioNode): void {
  loop("crackle", 0.2, { type: "lowpass", frequency: 5000 }, out);
  const { level } = loop("hiss", 0.15, { type: "lowpass", frequency: 230 }, out);
  for (const licks of [1.3, 3.1]) waver(out.context, level, licks, 0.035).start();
}

/** Returns what sets the loudness, from 0 to 1, of a sound that is built only once it is heard. */
function fader(build: (out: AudioNode) => void, out: AudioNode): (level: number) => void {
  let node: GainNode | undefined;
  return (level) => {
    if (!node && level > 0) {
      node = new GainNode(out.context, { gain: 0 });
      build(node);
      node.connect(out);
    }
    if (node) easeTo(out.context, node.gain, level);
  };
}

export class Ambience {
  /** What is out in the weather is played into this, and a roof muffles it. */
  readonly outdoors: BiquadFilterNode;
  private readonly hearth: StereoPannerNode;
  private readonly faders;

  constructor(private readonly out: AudioNode) {
    this.outdoors = new BiquadFilterNode(out.context, { type: "lowpass", frequency: CLEAR, Q: -3 });
    this.hearth = new StereoPannerNode(out.context);
    for (const node of [this.outdoors, this.hearth]) node.connect(out);
    this.faders = {
      rain: fader(rain, this.outdoors),
      wind: fader(wind, this.outdoors),
      fire: fader(fire, this.hearth),
    };
  }

  setWeather(rainfall: number, windSpeed: number, sheltered: boolean): void {
    this.faders.rain(Math.sqrt(rainfall));
    this.faders.wind(Math.min(1, windSpeed / GALE) * (sheltered ? 0.5 : 1));
    easeTo(this.out.context, this.outdoors.frequency, sheltered ? MUFFLED : CLEAR);
  }

  setFire(level: number, pan: number): void {
    this.faders.fire(level);
    easeTo(this.out.context, this.hearth.pan, pan);
  }
}
