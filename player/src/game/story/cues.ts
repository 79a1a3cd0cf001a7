/** What is heard, captioned and sprayed: for steps, for what bodies do, and for the weather. */
import { Vector3 } from "three";
import type { Block, Cue } from "../../schema";
import type { Cast } from "../cast";
import type { Figure } from "../figure/figure";
import type { Hud } from "../hud/hud";
import { isWithin } from "../place/blocks";
import { ahead, stanceOf } from "../place/ground";
import { CAPTIONS, type Sound, Sounds } from "../sound";
import type { Effect } from "../stagecraft/sprays";

const EFFECT_SECONDS: Record<Effect, number> = {
  earth: 0.8,
  droplets: 0.8,
  sparks: 0.6,
  hearts: 1.5,
  dust: 0.6,
  leaves: 0.6,
};
/** A sound that a step and a body both ask for is heard once. It is also how often digging repeats. */
const ECHO_SECONDS = 1.3;
const STEP_METRES = 0.92;
/** Metres a second from which the wind is worth a caption. */
const STRONG_WIND = 3;

/** What goes with a clip, whoever plays it and for whatever reason. */
const HABITS = new Map<string, { sound: Sound; effect?: Effect; repeats?: boolean }>([
  ["dig", { sound: "dig", effect: "earth", repeats: true }],
  ["shake_off", { sound: "shake", effect: "droplets" }],
  ["bark", { sound: "bark" }],
  ["howl", { sound: "cry" }],
  ["growl", { sound: "growl" }],
]);

export class Cues {
  readonly sounds = new Sounds();
  /** Whether it has rained on this visit, so that a shake has something to throw off. */
  private isDamp = false;
  private clock = 0;
  private steps = 0;
  private ambience: string[] = [];
  private readonly heardAt = new Map<Sound, number>();
  private readonly actions = new WeakMap<Figure, string>();

  constructor(
    private readonly cast: Cast,
    private readonly hud: Hud,
    private readonly shelters: Block[],
  ) {}

  /** Of a cue for a clip, what the clip has brought by itself is not repeated. */
  play({ effect, sound, caption }: Partial<Cue>, at: Vector3, yaw = 0, clip = ""): void {
    const habit = HABITS.get(clip);
    if (sound && sound !== habit?.sound) this.hear(sound, at, caption);
    else if (caption) this.hud.caption(caption, sound ? CAPTIONS[sound] : undefined);
    const hasFlown = effect === habit?.effect && (effect !== "droplets" || this.isDamp);
    if (effect && !hasFlown)
      this.cast.stagecraft.sprays.emit(effect, at, yaw, EFFECT_SECONDS[effect]);
  }

  update(seconds: number, figures: Figure[]): void {
    const { reader } = this.cast;
    this.clock += seconds;
    this.sounds.listen(stanceOf(reader));
    this.followWeather(seconds);
    for (const figure of figures) this.followBody(figure);
    const steps = Math.floor(reader.travelled / STEP_METRES);
    if (steps !== this.steps) this.sounds.play("footstep");
    this.steps = steps;
  }

  private hear(sound: Sound, at?: Vector3, caption = ""): void {
    const isEcho = this.clock - (this.heardAt.get(sound) ?? -ECHO_SECONDS) < ECHO_SECONDS;
    if (!isEcho || caption) this.hud.caption(caption || CAPTIONS[sound], CAPTIONS[sound]);
    if (isEcho) return;
    this.heardAt.set(sound, this.clock);
    this.sounds.play(sound, at);
  }

  private followWeather(seconds: number): void {
    const { reader, stagecraft } = this.cast;
    const mood = stagecraft.moods.current;
    const { rain, wind, lightning } = mood.weather;
    const isIn = isWithin(this.shelters, reader);
    this.isDamp ||= rain > 0;
    this.sounds.setMood(mood, isIn);
    if (stagecraft.lightning.update(seconds, lightning, reader.yaw)) this.hear("thunder");
    const ambience = [
      rain > 0 && (isIn ? "Rain drums on the roof" : "Rain patters"),
      Math.hypot(...wind) >= STRONG_WIND && "The wind howls",
      mood.emitters.some(({ effect }) => effect === "fire") && "A fire crackles",
    ].filter((words) => words !== false);
    for (const words of ambience) if (!this.ambience.includes(words)) this.hud.caption(words);
    this.ambience = ambience;
  }

  private followBody(figure: Figure): void {
    const { actor } = figure;
    const isNew = this.actions.get(figure) !== actor.action;
    this.actions.set(figure, actor.action);
    const habit = HABITS.get(actor.action);
    const { move, secondsLeft } = actor.playback.current;
    if (
      !habit ||
      (!move.loop && secondsLeft < 0.3) ||
      (habit.effect === "droplets" && !this.isDamp)
    )
      return;
    const paws = ahead(actor, actor.yaw, 0.3 * actor.length);
    const at =
      habit.effect === "earth" ? new Vector3(paws.x, 0.05, paws.z) : actor.pose.world[0].position;
    if (isNew || habit.repeats) this.hear(habit.sound, at);
    if (habit.effect && !actor.playback.takes.isFading) {
      this.cast.stagecraft.sprays.emit(habit.effect, at, actor.yaw, 0.1);
    }
  }
}
