/** Which moves are playing, and the way from any of them to any other through its postures. */
import type { AnimationClip, Vector3 } from "three";
import { clamp } from "../easing";
import type { Build } from "./build";
import { Fades } from "./fades";
import { AS_DRAWN, Move, type Posture } from "./move";
import { Pose } from "./pose";
import { Take } from "./take";

/** The more the poses differ, in body lengths, the longer the fade. */
const FADE_SECONDS = { least: 0.25, perLength: 1.4, most: 0.6 };
/** An order waits no longer than this for the hero to land or come round. */
const LONGEST_WAIT_SECONDS = 2;
/** A change of posture on the way to something else is brisk, and the next begins before its end. */
const BRIDGE = { rate: 1.35, overlapSeconds: 0.2 };
/** A gait is taken up at the speed that the hero has, as far as these rates allow. */
const PACED_RATES = { least: 0.4, most: 3 };
/** A pose that is further than this from standing may be part of a way of getting up. */
const CROUCHED = { gap: 0.1, betterBy: 0.6 };

/** A move that changes the posture. Without a clip for getting up, the way down is reversed. */
interface Bridge {
  move: Move;
  from: Posture;
  to: Posture;
  direction: 1 | -1;
}

export interface Request {
  move: Move;
  rate: number;
  isSteered: boolean;
}

export class Playback {
  readonly moves: Map<string, Move>;
  readonly takes: Fades<Take>;
  /** The blend, in the figure's own space. */
  readonly pose: Pose;
  private readonly bridges: Bridge[];
  private pending?: Request;
  private crossing?: Bridge;
  private waited = 0;

  constructor(
    clips: AnimationClip[],
    private readonly build: Build,
  ) {
    this.moves = new Map(clips.map((clip) => [clip.name, new Move(clip, build)]));
    const changes = [...this.moves.values()].filter(({ starts, ends }) => starts !== ends);
    changes.sort((a, b) => a.seconds - b.seconds);
    this.bridges = changes.flatMap((move): Bridge[] => {
      const { starts, ends } = move;
      const forward = { move, from: starts, to: ends, direction: 1 } as const;
      const hasWayOut = ends === "stand" || changes.some((other) => other.starts === ends);
      return hasWayOut ? [forward] : [forward, { move, from: ends, to: starts, direction: -1 }];
    });
    this.pose = new Pose(build);
    this.takes = new Fades(new Take(this.move("idle"), build));
    this.blend();
  }

  get current(): Take {
    return this.takes.top;
  }

  /** Whether what was last asked for has yet to begin. */
  get isPreparing(): boolean {
    return this.pending !== undefined;
  }

  move(name: string): Move {
    const move = this.moves.get(name);
    if (!move) throw new Error(`This hero cannot "${name}". Make it again.`);
    return move;
  }

  weightOf(name: string): number {
    return this.takes.sum(({ move }) => Number(move.name === name));
  }

  /** Begins a move as soon as the posture allows. A loop that is playing only changes its rate. */
  request(request: Request): void {
    const { current } = this;
    if (request.move.loop && current.move === request.move && !this.crossing) {
      this.pending = undefined;
      current.wantedRate = request.rate;
      current.isSteered = request.isSteered;
      return;
    }
    if (!this.pending) this.waited = 0;
    this.pending = request;
  }

  /** Fades straight to a move, whatever the posture. */
  force(name: string, rate = 1): void {
    this.pending = this.crossing = undefined;
    this.takes.to(new Take(this.move(name), this.build, 0, rate), FADE_SECONDS.least);
  }

  /** Jumps to a moment of a move. */
  cut(name: string, time: number): void {
    this.pending = this.crossing = undefined;
    this.takes.cut(new Take(this.move(name), this.build, time));
    this.current.move.sample(time, this.pose, true);
    this.pose.place();
  }

  advance(seconds: number): void {
    this.waited += seconds;
    if (this.pending) this.proceed(this.pending);
    this.keepPace();
    this.takes.advance(seconds);
    for (const { item } of this.takes.layers) item.advance(seconds);
    this.blend();
  }

  /** Gaits that are fading into one another go at one speed, or the slower would drag its feet. */
  private keepPace(): void {
    const { current } = this;
    for (const { item } of this.takes.layers) {
      if (item === current || !item.isPaced || !current.isPaced) continue;
      const rate = (current.move.speed * current.rate) / item.move.speed;
      item.wantedRate = Math.min(rate, PACED_RATES.most);
    }
  }

  private blend(): void {
    for (const { item, cover } of this.takes.layers) item.layOver(this.pose, cover);
    this.pose.place();
  }

  private get joints(): Vector3[] {
    return this.pose.world.map(({ position }) => position);
  }

  private proceed(request: Request): void {
    const { current, crossing } = this;
    const { move } = request;
    if (!current.move.canLeave(current.time) && this.waited < LONGEST_WAIT_SECONDS) return;
    if (crossing && current.secondsLeft > BRIDGE.overlapSeconds) return;
    const posture = crossing?.to ?? this.posture();
    // Told to sit when it is sitting, it goes on from the likest moment of sitting down.
    const isThere = posture === move.ends && move.starts !== move.ends;
    const bridge = isThere
      ? undefined
      : (this.route(posture, move.starts) ?? (crossing ? undefined : this.riseFromCrouch(move)));
    this.crossing = bridge;
    if (bridge) {
      this.begin(bridge.move, bridge.direction * BRIDGE.rate, true);
      return;
    }
    this.pending = undefined;
    const partWay = isThere || move.isGait || (move.starts !== move.ends && !current.move.isGait);
    const speed = this.takes.sum((take) => take.move.speed * take.rate);
    const take = this.begin(move, request.rate, partWay);
    take.isSteered = request.isSteered;
    if (take.isPaced) take.rate = clamp(speed / move.speed, PACED_RATES.least, PACED_RATES.most);
  }

  private begin(move: Move, rate: number, partWay: boolean): Take {
    const { time, gap } = move.match(this.joints, 0, partWay ? move.seconds : 0);
    const take = new Take(move, this.build, time, rate);
    const { least, perLength, most } = FADE_SECONDS;
    this.takes.to(take, clamp(least + perLength * gap, least, most));
    return take;
  }

  /** Part of the way from one posture to another, it is the one that the pose is more like. */
  private posture(): Posture {
    const { move } = this.current;
    if (move.starts === move.ends) return move.starts;
    const [first, last] = [0, move.seconds].map((time) => move.match(this.joints, time, time).gap);
    return first < last ? move.starts : move.ends;
  }

  /** The first bridge on the shortest way between two postures. */
  private route(from: Posture, to: Posture): Bridge | undefined {
    const firstSteps = new Map<Posture, Bridge | undefined>([[from, undefined]]);
    for (const [posture, first] of firstSteps) {
      for (const bridge of this.bridges) {
        if (bridge.from === posture && !firstSteps.has(bridge.to)) {
          firstSteps.set(bridge.to, first ?? bridge);
        }
      }
    }
    return firstSteps.get(to);
  }

  /** A move that starts and ends standing may be low in between, and is then risen from too. */
  private riseFromCrouch(goal: Move): Bridge | undefined {
    const { joints, current } = this;
    if (goal.starts !== "stand" || goal.ends !== "stand") return undefined;
    if (current.move.isGait || current.move.name === AS_DRAWN) return undefined;
    const standing = this.move("idle").match(joints, 0, 0).gap;
    if (standing < CROUCHED.gap) return undefined;
    const rises = this.bridges
      .filter(({ to, direction }) => to === "stand" && direction > 0)
      .map((bridge) => ({ bridge, gap: bridge.move.match(joints).gap }))
      .sort((a, b) => a.gap - b.gap);
    return rises.find(({ gap }) => gap < CROUCHED.betterBy * standing)?.bridge;
  }
}
