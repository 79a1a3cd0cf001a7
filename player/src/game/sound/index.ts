/** All that is heard inside a panel. It is synthesised as it plays, so a book has no sound files. */
import type { Mood, Stance } from "../../schema";
import { chance } from "../chance";
import { withStorage } from "../storage";
import { Ambience, easeTo } from "./ambience";
import { playLayer } from "./layers";
import { RECIPES, type Sound } from "./recipes";

export { CAPTIONS, type Sound } from "./recipes";

type Position = Stance["position"] | { x: number; y: number; z: number };

const MUTED_KEY = "inkwalk.muted";
const VOLUME = 0.7;
/** Metres within which a sound is at full strength. Beyond, it falls off with distance. */
const NEAR = 2.5;
/** A sound hard in one ear is unpleasant on headphones. */
const WIDEST_PAN = 0.7;
/** No two barks or steps are alike: each is detuned by up to this share. */
const VARIETY = 0.06;

export class Sounds {
  private readonly master: GainNode;
  private readonly ambience: Ambience;
  private readonly random = chance(1);
  private readonly leaving = new AbortController();
  private stance: Stance = { position: [0, 0, 0], yaw: 0 };
  private fires: Position[] = [];
  private weather = "";
  private heardFire = "";

  constructor(
    private readonly context: BaseAudioContext = new AudioContext(),
    public muted = wasMuted(),
  ) {
    this.master = new GainNode(context, { gain: this.muted ? 0 : VOLUME });
    // However many sounds fall together, a soft ceiling keeps them from being loud.
    const curve = Float32Array.from({ length: 257 }, (_, i) => Math.tanh((i - 128) / 64) / 2);
    this.master.connect(new WaveShaperNode(context, { curve })).connect(context.destination);
    this.ambience = new Ambience(this.master);
    if (!(context instanceof AudioContext)) return;
    // A browser may hold sound back until a key, a click or a lifted finger; and a hidden tab should not rain.
    const follow = () => void (document.hidden ? context.suspend() : context.resume());
    for (const event of ["keydown", "pointerdown", "touchend", "visibilitychange"]) {
      document.addEventListener(event, follow, { signal: this.leaving.signal, capture: true });
    }
    this.leaving.signal.onabort = () => void context.close();
  }

  /** Without a position, it is heard as if it came from the reader. */
  play(sound: Sound, position?: Position | null): void {
    if (this.muted || this.context.state === "closed") return;
    const { level, pan } = position ? this.heardFrom(position) : { level: 1, pan: 0 };
    const out = new GainNode(this.context, { gain: level });
    out
      .connect(new StereoPannerNode(this.context, { pan }))
      .connect(sound === "thunder" ? this.ambience.outdoors : this.master);
    const pitch = sound === "chime" ? 1 : 1 + VARIETY * (2 * this.random() - 1);
    for (const layer of RECIPES[sound]) playLayer(layer, out, pitch, this.random());
  }

  /** It may be called every frame. `sheltered` is whether the reader is under a roof. */
  setMood({ weather: { rain, wind }, emitters }: Mood, sheltered: boolean): void {
    this.fires = emitters.filter(({ effect }) => effect === "fire").map((fire) => fire.position);
    this.hearFire();
    const weather = `${[rain, wind, sheltered]}`;
    if (weather !== this.weather) this.ambience.setWeather(rain, Math.hypot(...wind), sheltered);
    this.weather = weather;
  }

  /** Where the reader is. It may be called every frame. */
  listen(stance: Stance): void {
    this.stance = stance;
    this.hearFire();
  }

  /** Returns whether it is now muted. The next visit starts the same way. */
  toggleMute(): boolean {
    this.muted = !this.muted;
    this.master.gain.setTargetAtTime(this.muted ? 0 : VOLUME, this.context.currentTime, 0.03);
    withStorage(() => localStorage.setItem(MUTED_KEY, `${this.muted}`));
    return this.muted;
  }

  /** As the reader leaves. */
  fadeOut(): void {
    easeTo(this.context, this.master.gain, 0);
  }

  dispose(): void {
    this.leaving.abort();
  }

  /** Only the nearest fire is heard. */
  private hearFire(): void {
    const heard = this.fires.map((fire) => this.heardFrom(fire));
    const { level, pan } = heard.sort((a, b) => b.level - a.level)[0] ?? { level: 0, pan: 0 };
    const rounded = `${level.toFixed(2)} ${pan.toFixed(1)}`;
    if (rounded !== this.heardFire) this.ambience.setFire(level ** 1.5, pan);
    this.heardFire = rounded;
  }

  private heardFrom(position: Position): { level: number; pan: number } {
    const [x, , z] = Array.isArray(position) ? position : [position.x, position.y, position.z];
    const { position: ears, yaw } = this.stance;
    const [dx, dz] = [x - ears[0], z - ears[2]];
    const distance = Math.hypot(dx, dz);
    const rightward = dz * Math.sin(yaw) - dx * Math.cos(yaw);
    return {
      level: NEAR / Math.max(NEAR, distance),
      pan: (WIDEST_PAN * rightward) / Math.max(1, distance),
    };
  }
}

function wasMuted(): boolean {
  return withStorage(() => localStorage.getItem(MUTED_KEY)) === "true";
}
