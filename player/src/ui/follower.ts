/** Shows the answer to each request, and keeps asking for as long as the server is at work. */
import type { Job } from "../schema";
import { tellProblem } from "./notice";

const POLL_MILLISECONDS = 400;

export function workOf(job: Job | null): Job | null {
  return job?.state === "waiting" || job?.state === "running" ? job : null;
}

export class Follower<Answer extends { job: Job | null }> {
  private timer?: number;
  private requests = 0;
  private stopped = false;

  constructor(
    private readonly ask: () => Promise<Answer>,
    private readonly show: (answer: Answer) => void,
  ) {}

  async follow(request: Promise<Answer>): Promise<void> {
    const turn = ++this.requests;
    clearTimeout(this.timer);
    const answer = await request.catch((error) => {
      tellProblem(error);
      return this.ask().catch(() => null); // Earlier work may still be going on.
    });
    if (!answer || turn !== this.requests || this.stopped) return;
    this.show(answer);
    if (workOf(answer.job))
      this.timer = setTimeout(() => this.follow(this.ask()), POLL_MILLISECONDS);
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }
}
