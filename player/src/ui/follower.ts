/** Shows the answer to each request, and keeps asking for as long as the server is at work. */
import type { Job } from "../schema";
import { tellProblem } from "./notice";

export function workOf(job: Job | null): Job | null {
  return job?.state === "waiting" || job?.state === "running" ? job : null;
}

export class Follower<Answer extends { job: Job | null }> {
  private requests = 0;
  private stopped = false;

  /** With `wait`, the server holds its answer for a moment, but not past the end of the work. */
  constructor(
    private readonly ask: (wait: boolean) => Promise<Answer>,
    private readonly show: (answer: Answer) => void,
  ) {}

  async follow(request: Promise<Answer>): Promise<void> {
    const turn = ++this.requests;
    const answer = await request.catch((error) => {
      tellProblem(error);
      return this.ask(false).catch(() => null); // Earlier work may still be going on.
    });
    if (!answer || turn !== this.requests || this.stopped) return;
    this.show(answer);
    if (workOf(answer.job)) void this.follow(this.ask(true));
  }

  stop(): void {
    this.stopped = true;
  }
}
