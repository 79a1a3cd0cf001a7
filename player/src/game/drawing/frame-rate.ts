/** Counts the frames that are drawn. */

/** Over about this long. With no frame for three times as long, drawing has stopped. */
const SPAN_MILLISECONDS = 700;

export class FrameRate {
  private perSecond = 0;
  private frames = 0;
  private since = performance.now();

  count(): void {
    const [now, elapsed] = [performance.now(), performance.now() - this.since];
    this.frames += 1;
    if (elapsed < SPAN_MILLISECONDS) return;
    [this.perSecond, this.frames, this.since] = [(1000 * this.frames) / elapsed, 0, now];
  }

  describe(): string {
    const isStill = !this.perSecond || performance.now() - this.since > 3 * SPAN_MILLISECONDS;
    return isStill ? "at rest" : `${this.perSecond.toFixed(this.perSecond < 10 ? 1 : 0)} fps`;
  }
}
