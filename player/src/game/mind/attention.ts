/** What a hero looks at: its task, the cursor, the reader, the goal, or just about. */
import { Vector3 } from "three";
import type { Actor } from "../body/actor";
import { chance } from "../chance";
import { mix } from "../easing";
import { ahead } from "../place/ground";

/** It watches a moving cursor this long, loses it this long after it stops, then ignores it. */
const CURSOR_SECONDS = { watched: 3, lingering: 1.2, ignored: 2.5 };
const DWELL_SECONDS = { least: 1.2, most: 3.2 };
const GLANCE = { radians: 1, metres: 5 };
/** Faster than this many body lengths a second, it looks where it is going. */
const HURRYING = 0.4;

export type Interest = "task" | "cursor" | "way" | "reader" | "goal" | "glance";

export class Attention {
  interest: Interest = "reader";
  /** What its task is about, such as a toy. It may move. */
  focus?: Vector3;
  /** Where the story goes next. */
  goal?: Vector3;
  private readonly cursor = new Vector3();
  private sinceCursorMoved = Number.POSITIVE_INFINITY;
  /** Below zero while the cursor is being ignored. */
  private cursorWatched = 0;
  private idling: { interest: Interest; at: Vector3 };
  private dwellLeft = DWELL_SECONDS.most;
  private readonly random = chance(1);

  constructor(
    private readonly actor: Actor,
    private readonly readerEye: Vector3,
  ) {
    this.idling = { interest: "reader", at: readerEye };
  }

  seeCursor(point: Vector3): void {
    this.cursor.copy(point);
    this.sinceCursorMoved = 0;
  }

  update(seconds: number): void {
    this.sinceCursorMoved += seconds;
    const isMoving = this.sinceCursorMoved < CURSOR_SECONDS.lingering;
    this.cursorWatched = Math.min(this.cursorWatched + seconds, isMoving ? Infinity : 0);
    if (this.cursorWatched > CURSOR_SECONDS.watched) this.cursorWatched = -CURSOR_SECONDS.ignored;
    this.dwellLeft -= seconds;
    if (this.dwellLeft < 0) this.lookElsewhere();

    const { interest, at } = this.choose();
    this.interest = interest;
    this.actor.gaze.lookAt(at);
  }

  private choose(): { interest: Interest; at?: Vector3 } {
    if (this.focus) return { interest: "task", at: this.focus };
    if (this.cursorWatched > 0) return { interest: "cursor", at: this.cursor };
    return this.actor.speed > HURRYING * this.actor.length ? { interest: "way" } : this.idling;
  }

  /** Every other look is back at the reader. */
  private lookElsewhere(): void {
    const { actor, random, goal } = this;
    this.dwellLeft = mix(DWELL_SECONDS.least, DWELL_SECONDS.most, random());
    if (this.idling.interest !== "reader") this.idling = { interest: "reader", at: this.readerEye };
    else if (goal && random() < 0.5) this.idling = { interest: "goal", at: goal.clone() };
    else {
      const { x, z } = ahead(actor, actor.yaw + GLANCE.radians * (2 * random() - 1), GLANCE.metres);
      const y = actor.pose.root.position.y + 2 * random();
      this.idling = { interest: "glance", at: new Vector3(x, y, z) };
    }
  }
}
