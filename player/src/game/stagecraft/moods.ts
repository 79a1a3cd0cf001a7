/** One mood giving way to the next. */
import { Vector2, Vector3 } from "three";
import type { Emitter, Light, Mood } from "../../schema";
import { settling } from "../easing";

const SETTLING_SECONDS = 0.45;
/** A mood with less of a share than this can no longer be seen. */
const FADED = 0.004;

/** Lights and emitters each come with their strength, from 0 to 1. */
export interface Blend {
  outside: Vector3;
  inside: Vector3;
  rain: number;
  snow: number;
  wind: Vector2;
  lights: [Light, number][];
  emitters: [Emitter, number][];
}

export class Moods {
  /** Of the earlier moods that still show. The current one has the rest. */
  private shares: [Mood, number][] = [];

  constructor(public current: Mood) {}

  get isChanging(): boolean {
    return this.shares.length > 0;
  }

  change(mood: Mood, instantly: boolean): void {
    if (instantly) this.shares = [];
    else if (JSON.stringify(mood) !== JSON.stringify(this.current)) this.shares = this.all();
    this.current = mood;
  }

  update(seconds: number): void {
    for (const entry of this.shares) entry[1] *= 1 - settling(seconds, SETTLING_SECONDS);
    this.shares = this.shares.filter(([, share]) => share > FADED);
  }

  /** At a `presence` of 0, the world is as it was drawn. */
  blend(presence: number): Blend {
    const plain = () => new Vector3().setScalar(1 - presence);
    const blend = { outside: plain(), inside: plain(), rain: 0, snow: 0, wind: new Vector2() };
    const lights: Blend["lights"] = [];
    // An emitter that two moods share burns on unchanged.
    const emitters = new Map<string, [Emitter, number]>();
    for (const [mood, whole] of this.all()) {
      const share = whole * presence;
      blend.outside.addScaledVector(new Vector3(...mood.outside), share);
      blend.inside.addScaledVector(new Vector3(...mood.inside), share);
      blend.wind.addScaledVector(new Vector2(...mood.weather.wind), share);
      blend.rain += share * mood.weather.rain;
      blend.snow += share * mood.weather.snow;
      for (const light of mood.lights) lights.push([light, share]);
      for (const emitter of mood.emitters) {
        const key = `${emitter.effect} ${emitter.position} ${emitter.size}`;
        emitters.set(key, [emitter, share + (emitters.get(key)?.[1] ?? 0)]);
      }
    }
    return { ...blend, lights, emitters: [...emitters.values()] };
  }

  private all(): [Mood, number][] {
    const earlier = this.shares.reduce((sum, [, share]) => sum + share, 0);
    return [...this.shares, [this.current, 1 - earlier]];
  }
}
