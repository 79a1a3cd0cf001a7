/** Plays a figure's clips, fading from whatever pose it is in to the next. */
import { type AnimationAction, type AnimationClip, AnimationMixer, type Object3D } from "three";
import type { ClipFacts, Performer } from "./companion";
import { clamp, ease, mix } from "./easing";
import { clipExtras } from "./gltf";

const FADE_SECONDS = 0.3;

interface Layer {
  action: AnimationAction;
  facts: ClipFacts;
  rate: number;
  weightAtFadeStart: number;
}

export class Animator implements Performer {
  readonly clips = new Map<string, ClipFacts>();
  clip = "idle";
  private readonly mixer: AnimationMixer;
  private readonly layers = new Map<string, Layer>();
  private fade = 1;

  constructor(root: Object3D, clips: AnimationClip[], scale: number) {
    this.mixer = new AnimationMixer(root);
    for (const clip of clips) {
      const { loop, speed, contact } = clipExtras(clip);
      const facts = { seconds: clip.duration, loop, speed: speed * scale, contact };
      // Time is kept here, so the mixer only samples and blends.
      const action = this.mixer.clipAction(clip).play();
      action.paused = true;
      this.clips.set(clip.name, facts);
      this.layers.set(clip.name, { action, facts, rate: 1, weightAtFadeStart: 0 });
    }
    this.update(0);
  }

  /** The second within the current clip. */
  get time(): number {
    return this.layer(this.clip).action.time;
  }

  get isFading(): boolean {
    return this.fade < 1;
  }

  /** How much of the present pose comes from a clip. */
  weightOf(clip: string): number {
    return this.layers.get(clip)?.action.weight ?? 0;
  }

  play(clip: string, rate = 1): void {
    const [from, to] = [this.layer(this.clip), this.layer(clip)];
    to.rate = rate;
    if (from === to) return;
    if (to.action.weight === 0) {
      // From one gait to another the feet keep their phase.
      const phase = from.facts.speed && to.facts.speed ? from.action.time / from.facts.seconds : 0;
      to.action.time = phase * to.facts.seconds;
    }
    for (const layer of this.layers.values()) layer.weightAtFadeStart = layer.action.weight;
    this.clip = clip;
    this.fade = 0;
  }

  restart(clip: string, rate = 1): void {
    this.play(clip, rate);
    this.layer(clip).action.time = 0;
  }

  /** Cuts to a moment of one clip, or with `null` to the rest pose. */
  hold(clip: string | null, seconds: number): void {
    for (const [name, { action }] of this.layers) {
      action.weight = name === clip ? 1 : 0;
      action.time = seconds;
    }
    this.pose();
  }

  update(seconds: number): void {
    this.fade = Math.min(1, this.fade + seconds / FADE_SECONDS);
    for (const [name, { action, facts, rate, weightAtFadeStart }] of this.layers) {
      action.weight = mix(weightAtFadeStart, name === this.clip ? 1 : 0, ease(this.fade));
      const time = action.time + seconds * rate;
      const wraps = facts.loop && facts.seconds > 0;
      action.time = wraps ? time % facts.seconds : clamp(time, 0, facts.seconds);
    }
  }

  /** Moves the joints to the blended pose. */
  pose(): void {
    this.mixer.update(0);
  }

  private layer(clip: string): Layer {
    const layer = this.layers.get(clip);
    if (!layer) throw new Error(`This hero cannot "${clip}". Make the book again.`);
    return layer;
  }
}
