/** The shelf's list of what is being sent, waits its turn or is being made, each with a way out. */
import "./styles/queue.css";
import type { Cover } from "../schema";
import { cancelJob, coverUrl } from "./api";
import { art, button, html, setChildren, whenChanged } from "./dom";
import { workOf } from "./follower";
import { tellProblem } from "./notice";
import { type Piled, pile } from "./pile";
import { addressOf } from "./route";
import { placeInLine, shareDone } from "./steps";

interface Standing {
  state: "sending" | "waiting" | "running" | "ready" | "stopped";
  words: string;
  share: number;
}

function standingOf({ share, problem }: Piled, cover?: Cover): Standing {
  const [job, work] = [cover?.job, workOf(cover?.job ?? null)];
  if (problem) return { state: "stopped", words: problem, share: 0 };
  if (!cover) return { state: "sending", words: share ? "On its way…" : "About to be sent", share };
  if (work?.state === "waiting") return { state: "waiting", words: placeInLine(work), share: 0 };
  if (work) {
    const words = work.progress?.label ?? (work.kind === "make" ? "Starting" : "Redrawing");
    return { state: "running", words: `${words}…`, share: shareDone(work) };
  }
  if (job?.state === "failed") return { state: "stopped", words: job.error ?? "", share: 0 };
  return cover.state === "ready"
    ? { state: "ready", words: "Ready to play!", share: 1 }
    : { state: "stopped", words: "Stopped. Open it to start again.", share: 0 };
}

/** It changes in place, so that a press on its button outlasts the next poll. */
class Row {
  private readonly picture = html("span", { class: "small-cover" });
  private readonly title = html("a");
  private readonly words = html("p");
  private readonly bar = html("progress");
  private readonly cross: HTMLElement;
  readonly element: HTMLElement;
  isOver = false;

  constructor(onCross: () => void) {
    this.cross = button({ class: "round" }, onCross, "×");
    this.element = html("li", {}, this.picture, this.title, this.words, this.bar, this.cross);
  }

  show(name: string, id: string | undefined, { state, words, share }: Standing): void {
    this.isOver = state === "ready" || state === "stopped";
    this.element.dataset.state = state;
    this.showBook(name, id);
    this.words.textContent = words;
    this.bar.value = share;
    this.bar.ariaLabel = name;
    this.cross.ariaLabel = `${this.isOver ? "Dismiss" : "Cancel"} ${name}`;
  }

  private readonly showBook = whenChanged((name: string, id?: string) => {
    this.title.textContent = this.title.title = name;
    if (id === undefined) return;
    this.title.href = addressOf(id);
    setChildren(this.picture, art(coverUrl(id), ""));
  });
}

export class Queue {
  private readonly list = html("ol");
  private readonly tally = html("h2", { class: "caption", role: "status" });
  readonly element = html(
    "section",
    { class: "frame queue", "aria-label": "On the drawing board", hidden: "" },
    this.tally,
    this.list,
  );
  private readonly rows = new Map<Piled, Row>();

  constructor(private readonly refresh: () => Promise<void>) {}

  show(covers: Cover[]): void {
    const byId = new Map(covers.map((cover) => [cover.id, cover]));
    this.adopt(covers);
    for (const entry of pile.entries) {
      const cover = byId.get(entry.id ?? "");
      const row = this.rows.get(entry) ?? this.addRow(entry);
      row.show(cover?.title ?? entry.name, cover?.id, standingOf(entry, cover));
    }
    const left = [...this.rows.values()].filter(({ isOver }) => !isOver).length;
    const tally = left ? `On the drawing board: ${left} to go` : "Hot off the press!";
    if (this.tally.textContent !== tally) this.tally.textContent = tally;
    this.element.hidden = !this.rows.size;
  }

  /** Drops the rows of books that have left the shelf. */
  keepOnly(covers: Cover[], among: Piled[]): void {
    for (const entry of among) if (!covers.some(({ id }) => id === entry.id)) this.forget(entry);
  }

  /** Work that began elsewhere, or before this page was loaded. */
  private adopt(covers: Cover[]): void {
    if (pile.isSending) return; // A book that has just been queued may not have its id yet.
    const known = new Set([...pile.entries].map(({ id }) => id));
    const unknown = covers.filter(({ id, state }) => state === "busy" && !known.has(id));
    for (const { id, title } of unknown.sort((a, b) => (a.job?.ahead ?? 0) - (b.job?.ahead ?? 0))) {
      pile.entries.add({ name: title, share: 1, id, stop: new AbortController() });
    }
  }

  private addRow(entry: Piled): Row {
    const row: Row = new Row(async () => {
      entry.stop.abort();
      if (entry.id && !row.isOver) await cancelJob(entry.id).catch(tellProblem);
      this.forget(entry);
      await this.refresh();
    });
    this.rows.set(entry, row);
    this.list.append(row.element);
    return row;
  }

  private forget(entry: Piled): void {
    pile.entries.delete(entry);
    this.rows.get(entry)?.element.remove();
    this.rows.delete(entry);
  }
}
