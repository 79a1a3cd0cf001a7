/** Fetches the pictures of those pages that are in view, and says why a bad one has none. */
import { getThumbnail } from "./api";
import { art, html } from "./dom";

/** Few, so that a click is never queued behind them, and pages scrolled past are never read. */
const AT_ONCE = 2;

export class Thumbnails {
  private readonly numbers = new Map<Element, number>();
  private readonly wanted = new Set<Element>();
  private readonly urls: string[] = [];
  private readonly observer = new IntersectionObserver((entries) => this.notice(entries), {
    rootMargin: "200px",
  });
  private fetching = 0;

  constructor(private readonly bookId: string) {}

  watch(cell: Element, number: number): void {
    this.numbers.set(cell, number);
    this.observer.observe(cell);
  }

  stop(): void {
    this.observer.disconnect();
    this.wanted.clear();
    for (const url of this.urls) URL.revokeObjectURL(url);
  }

  private notice(entries: IntersectionObserverEntry[]): void {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) this.wanted.add(target);
      else this.wanted.delete(target);
    }
    while (this.fetching < AT_ONCE && this.wanted.size) void this.fetchWanted();
  }

  private async fetchWanted(): Promise<void> {
    this.fetching++;
    for (const cell of this.wanted) {
      this.wanted.delete(cell);
      this.observer.unobserve(cell);
      try {
        const url = URL.createObjectURL(
          await getThumbnail(this.bookId, this.numbers.get(cell) ?? 0),
        );
        this.urls.push(url);
        cell.append(art(url, "thumbnail"));
      } catch (error) {
        cell.ariaDisabled = "true";
        cell.append(html("span", { class: "reason" }, (error as Error).message));
      }
    }
    this.fetching--;
  }
}
