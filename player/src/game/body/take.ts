/** One playing of a move. */
import { Quaternion, Vector3 } from "three";
import { clamp, settling } from "../easing";
import { UP } from "../place/ground";
import type { Build } from "./build";
import type { Move } from "./move";
import { Pose } from "./pose";

const RATE_SETTLING_SECONDS = 0.14;

const change = new Quaternion();

export class Take {
  readonly pose: Pose;
  wantedRate: number;
  /** Whether the hero's steering decides its turn, as opposed to the clip. */
  isSteered = false;
  /** What the clip did in the last tick: metres forward, radians round, and each foot's motion. */
  travel = 0;
  turn = 0;
  readonly footSteps: Vector3[];
  private travelled = 0;
  /** Seconds past the end of the clip, over the first of which its last corner is rounded. */
  private overrun = 0;
  /** Each joint's turn from the pose beneath, as it was a tick ago. */
  private readonly changes: Quaternion[];

  constructor(
    readonly move: Move,
    private readonly build: Build,
    public time = 0,
    public rate = 1,
  ) {
    this.wantedRate = rate;
    this.pose = new Pose(build);
    this.footSteps = build.legs.map(() => new Vector3());
    this.changes = build.names.map(() => new Quaternion());
    this.sample();
  }

  /** Of the clip, in the direction that it is played. Endless for a loop. */
  get secondsLeft(): number {
    if (this.move.loop) return Number.POSITIVE_INFINITY;
    return this.rate < 0 ? this.time : this.move.seconds - this.time;
  }

  /** Whether it is a gait whose speed is the hero's to choose. */
  get isPaced(): boolean {
    return this.isSteered && this.move.speed > 0;
  }

  advance(seconds: number): void {
    const { move, pose, footSteps } = this;
    const { legs } = this.build;
    const before = this.travelled;
    legs.forEach(({ foot }, leg) => void footSteps[leg].copy(pose.world[foot].position));
    this.rate += (this.wantedRate - this.rate) * settling(seconds, RATE_SETTLING_SECONDS);
    const time = this.time + this.overrun + seconds * this.rate;
    const passed = (move.loop ? time : clamp(time, 0, move.seconds)) - this.time;
    this.time = move.loop ? time % move.seconds : clamp(time, 0, move.seconds);
    this.overrun = move.loop ? 0 : time - this.time;
    this.sample();
    this.travel = move.loop ? move.speed * passed : this.travelled - before;
    this.turn = move.turn * passed;
    legs.forEach(({ foot }, leg) => {
      const after = pose.world[foot].position.clone().applyAxisAngle(UP, this.turn);
      footSteps[leg].subVectors(after, footSteps[leg]).z += this.travel;
    });
  }

  /** Moves `beneath` a share of the way to this take's pose. */
  layOver(beneath: Pose, cover: number): void {
    this.pose.local.forEach((own, joint) => {
      const frame = beneath.local[joint];
      frame.position.lerp(own.position, cover);
      frame.scale += (own.scale - frame.scale) * cover;
      if (cover === 1) {
        frame.rotation.copy(own.rotation);
        return;
      }
      // The short way round can swap sides during a fade, so the way first taken is kept.
      change.copy(frame.rotation).invert().multiply(own.rotation);
      const side = change.dot(this.changes[joint]) < 0 ? -1 : 1;
      const { x, y, z, w } = this.changes[joint].set(
        side * change.x,
        side * change.y,
        side * change.z,
        side * change.w,
      );
      const half = Math.acos(clamp(w, -1, 1));
      const share = Math.sin(cover * half) / Math.max(Math.sin(half), 1e-9);
      change.set(x * share, y * share, z * share, Math.cos(cover * half));
      frame.rotation.multiply(change).normalize();
    });
  }

  private sample(): void {
    this.travelled = this.move.sample(this.time + this.overrun, this.pose);
    this.pose.place();
  }
}
