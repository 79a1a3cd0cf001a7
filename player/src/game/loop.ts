/** Time. The simulation keeps up with the clock however slowly frames are drawn. */

const LONGEST_TICK_SECONDS = 1 / 30;
/** After a longer gap, such as a hidden tab, the rest is skipped. */
const LONGEST_CATCH_UP_SECONDS = 4;

/** With `?stepped` in the address nothing runs by itself: a test moves time and asks for frames. */
export function isStepped(): boolean {
  return new URLSearchParams(location.search).has("stepped");
}

export interface Play {
  tick(seconds: number): void;
  draw(): Promise<void>;
  fail(error: unknown): void;
}

export class Loop {
  private now = performance.now();
  private request: number | undefined;
  private drawing: Promise<void> | undefined;

  constructor(private readonly play: Play) {}

  start(): void {
    this.now = performance.now();
    this.request = requestAnimationFrame(this.frame);
  }

  advance(seconds: number): void {
    const ticks = Math.ceil(seconds / LONGEST_TICK_SECONDS);
    try {
      for (let i = 0; i < ticks; i++) this.play.tick(seconds / ticks);
    } catch (error) {
      this.play.fail(error);
    }
  }

  catchUp(timeStamp: number): void {
    if (this.request === undefined || timeStamp <= this.now) return;
    const seconds = (timeStamp - this.now) / 1000;
    this.now = timeStamp;
    this.advance(Math.min(seconds, LONGEST_CATCH_UP_SECONDS));
  }

  /** Resolves once the last frame is drawn. */
  async stop(): Promise<void> {
    if (this.request !== undefined) cancelAnimationFrame(this.request);
    this.request = undefined;
    await this.drawing;
  }

  private readonly frame = (timeStamp: number): void => {
    this.request = requestAnimationFrame(this.frame);
    this.catchUp(timeStamp);
    this.drawing ??= this.play
      .draw()
      .catch((error) => this.play.fail(error))
      .finally(() => {
        this.drawing = undefined;
      });
  };
}
