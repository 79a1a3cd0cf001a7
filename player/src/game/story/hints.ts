/** Gives a state's hints one by one, when asked, or unasked to a reader who seems stuck. */
import type { State } from "../../schema";

const PATIENCE_SECONDS = 25;
const ARROW = "Follow the arrow.";

export class Hints {
  private hints: string[] = [];
  private fallback = "";
  private given = 0;
  private waited = 0;

  /** A step that leaves the goal as it was does not set the hints back. */
  enter({ hints, marker, goal }: State): void {
    if (JSON.stringify(hints) !== JSON.stringify(this.hints)) this.given = 0;
    [this.hints, this.waited] = [hints, 0];
    this.fallback = marker === null ? goal : ARROW;
  }

  /** The plainest is repeated. */
  next(): string {
    this.waited = 0;
    return this.hints[this.given++] ?? this.hints.at(-1) ?? this.fallback;
  }

  /** Returns a hint when one is due. */
  update(seconds: number): string | undefined {
    this.waited += seconds;
    return this.waited > PATIENCE_SECONDS && this.given < this.hints.length
      ? this.next()
      : undefined;
  }
}
