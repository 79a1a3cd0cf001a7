/** Draws a picture while it moves. Once it rests, it gets one sharp frame and drawing stops. */
import type { Size } from "./lens";
import type { Stage } from "./stage";

export interface Subject {
  size(): Size;
  /** Changes whenever the picture does. */
  describe(): string;
  /** Sets the scene for a frame. Returns what must be painted together with that frame. */
  arrange(isStill: boolean): (() => void) | undefined;
}

export class Painter {
  secondsAtRest = 0;
  private last = "";
  /** The picture of which a sharp frame is on the canvas, if any. */
  private sharp?: string;

  constructor(
    private readonly stage: Stage,
    private readonly subject: Subject,
  ) {}

  get isSharp(): boolean {
    return this.sharp !== undefined && this.sharp === this.picture;
  }

  /** `isLively` is for movement that the subject does not describe. */
  tick(seconds: number, isLively = false): void {
    const { picture } = this;
    this.secondsAtRest = isLively || picture !== this.last ? 0 : this.secondsAtRest + seconds;
    if (isLively) this.sharp = undefined;
    this.last = picture;
  }

  async draw(restSeconds: number): Promise<void> {
    if (this.isSharp) return;
    await (this.secondsAtRest > restSeconds ? this.drawStill() : this.drawMoving());
  }

  async drawMoving(): Promise<void> {
    const { stage, subject } = this;
    if (stage.graphics.isGone) await stage.recovered();
    if (!this.isSharp) this.sharp = undefined;
    await stage.drawMoving(subject.size(), subject.arrange(false));
  }

  async drawStill(): Promise<void> {
    const { stage, subject } = this;
    if (stage.graphics.isGone) await stage.recovered();
    const { picture } = this;
    await stage.drawStill(subject.size(), subject.arrange(true));
    this.sharp = picture;
  }

  private get picture(): string {
    const { width, height } = this.subject.size();
    return `${this.subject.describe()} ${width} ${height} ${devicePixelRatio} ${this.stage.losses}`;
  }
}
