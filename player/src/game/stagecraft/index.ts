/** Light, weather and effects. With reduced motion, what goes on by itself holds still. */
import type { SplatGenerator, SplatMesh } from "@sparkjsdev/spark";
import { Vector2, type Vector3 } from "three";
import type { Emitter, Graph, Light, Place } from "../../schema";
import { prefersStillness } from "../easing";
import { Emitters } from "./emitters";
import { Fall } from "./fall";
import { Foliage } from "./foliage";
import { Lighting } from "./lighting";
import { Lightning } from "./lightning";
import { Moods } from "./moods";
import { Sprays } from "./sprays";

const MATCH = { size: 0.011, tint: [0.5, 0.3, 0.08], reach: 2.2, flicker: 0.4 } as const;

export interface Sight {
  eye: Vector3;
  /** The picture's diagonal over its focal length. */
  span: number;
  /** How much of the mood shows, and how freely plants move; each from 0 to 1. */
  presence: number;
  sway: number;
  /** Where a match burns, if one does. */
  flame?: Vector3;
}

export class Stagecraft {
  readonly lighting: Lighting;
  readonly moods: Moods;
  readonly sprays: Sprays;
  readonly lightning = new Lightning();
  readonly meshes: SplatGenerator[];
  private readonly emitters: Emitters;
  /** A story without weather is spared these. */
  readonly fall?: Fall;
  private readonly foliage?: Foliage;
  private clock = 0;

  constructor({ states, start }: Graph, place: Place) {
    const moods = Object.values(states).map(({ mood }) => mood);
    this.lighting = new Lighting(place);
    this.moods = new Moods(states[start].mood);
    this.sprays = new Sprays(this.lighting);
    // Room for one mood's emitters, those of the mood that it takes over from, and a match.
    const most = Math.max(...moods.map(({ emitters }) => emitters.length));
    this.emitters = new Emitters(this.lighting, 2 * most + 1);
    if (moods.some(({ weather: { rain, snow, lightning } }) => rain + snow + lightning > 0)) {
      this.fall = new Fall(this.lighting);
    }
    if (moods.some(({ weather }) => weather.wind.some(Boolean))) {
      this.foliage = new Foliage(this.lighting, place);
    }
    this.meshes = [this.sprays, this.emitters, this.fall].flatMap((part) => part?.mesh ?? []);
  }

  /** Whether more is happening than the weather. */
  get isLively(): boolean {
    return this.moods.isChanging || this.sprays.flying.length > 0;
  }

  get flash(): number {
    return prefersStillness() ? 0 : this.lightning.flash;
  }

  dressScenery(mesh: SplatMesh): void {
    this.lighting.shineOn(mesh);
    this.foliage?.stir(mesh);
  }

  update(seconds: number): void {
    this.moods.update(seconds);
    this.sprays.update(seconds);
    if (prefersStillness()) return;
    this.clock += seconds;
    this.fall?.blown.addScaledVector(new Vector2(...this.moods.current.weather.wind), seconds);
  }

  show({ eye, span, presence, sway, flame }: Sight): void {
    const blend = this.moods.blend(presence);
    // A flash that has not died away when the reader leaves goes with the plants' movement.
    const flash = this.flash * sway;
    if (flame) {
      const position = flame.toArray();
      const light: Light = { ...MATCH, tint: [...MATCH.tint], position, indoors: false };
      const fire: Emitter = { effect: "fire", position, size: MATCH.size };
      blend.lights.push([light, 1]);
      blend.emitters.push([fire, 1]);
    }
    this.lighting.show(blend, {
      eye,
      clock: this.clock,
      flash,
      sway: prefersStillness() ? 0 : sway,
    });
    this.emitters.show(blend.emitters);
    this.fall?.show(blend, span, this.lightning, flash);
    this.sprays.show();
  }

  dispose(): void {
    for (const part of [this.lighting.table, this.sprays, this.emitters, this.foliage]) {
      part?.dispose();
    }
  }
}
