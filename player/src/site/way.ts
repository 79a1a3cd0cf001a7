/** One way into the book: fetching its world, playing it, and the endings found there. */
import type { AdventureOptions } from "../game";
import { CUT_OFF, fetchBytes, hold, release } from "../game/downloads";
import { withStorage } from "../game/storage";
import { Progress } from "../game/story/progress";
import type { Book, Download, Ending, Site, SiteWay, WayFile } from "../schema";
import { html } from "../ui/dom";

type Engine = typeof import("./engine");
export type Setting = Pick<AdventureOptions, "pageImage" | "panelRect" | "fresh">;

const ROOT = new URL(".", location.href);
export const urlOf = (file: string) => new URL(file, ROOT);

let engine: Engine | undefined;
/** How much of each file has arrived. Ways share some, and so does a second try. */
const arrived = new Map<string, number>();

async function startEngine(site: Site): Promise<Engine> {
  const style = html("link", { rel: "stylesheet", href: site.engine_style });
  const styled = new Promise((loaded, fail) => {
    style.onload = loaded;
    style.onerror = () => fail(new Error(CUT_OFF));
  });
  document.head.append(style);
  const [source] = await Promise.all([fetchBytes(urlOf(site.engine.file)), styled]);
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return import(/* @vite-ignore */ url).finally(() => URL.revokeObjectURL(url));
}

export class Way {
  private contents?: WayFile;
  private downloads: Download[] = [];
  private readonly key: string;
  /** The fine world is then here already. */
  private hasPlayed = false;
  /** Indexes into the endings, the latest last. */
  private found: number[];

  constructor(
    private readonly site: Site,
    readonly page: number,
    readonly about: SiteWay,
  ) {
    this.key = `inkwalk.found.${urlOf(about.file).pathname}`;
    this.found = withStorage(() => [...JSON.parse(localStorage.getItem(this.key) ?? "[]")]) ?? [];
  }

  /** With the endings that have been found. It has only the pages of this way. */
  get book(): Book | null {
    if (!this.contents) return null;
    const { adventure, pages, endings } = this.contents;
    const found = this.found.flatMap((index) => endings[index] ?? []);
    const parts: Partial<Book> = { adventure, pages: Object.assign([], pages), endings: found };
    return { ...parts, title: this.site.title } as Book;
  }

  /** The share of the bytes that play waits for, once they have been asked for. */
  get loaded(): number | null {
    if (!this.downloads.length) return null;
    const sum = (of: (download: Download) => number) =>
      this.downloads.reduce((total, download) => total + of(download), 0);
    const had = sum(({ file, size }) => Math.min(size, arrived.get(file) ?? 0));
    return had / sum(({ size }) => size);
  }

  /** What is next in a playthrough that was left unfinished. */
  get savedGoal(): string | null {
    const adventure = this.contents?.adventure;
    const saved = adventure && new Progress(ROOT.pathname, adventure).load();
    return saved ? adventure.graph.states[saved.state].goal : null;
  }

  async open(): Promise<WayFile> {
    const url = urlOf(this.about.file);
    this.contents ??= (await new Response(
      await hold(url).then(() => fetchBytes(url)),
    ).json()) as WayFile;
    return this.contents;
  }

  /** Fetches all that play starts with, and lets go of what other ways have fetched. */
  async load(onProgress: () => void): Promise<void> {
    const { first, adventure } = await this.open();
    this.downloads = [this.site.engine, ...this.site.engine_parts, ...first];
    release(urlOf("book/"), [adventure.world.splats, ...first.map(({ file }) => file)].map(urlOf));
    await Promise.all(
      this.downloads.map(async ({ file, size }) => {
        let bytes = 0;
        await hold(urlOf(file), (more) => {
          bytes += more;
          arrived.set(file, bytes);
          onProgress();
        });
        arrived.set(file, size);
      }),
    );
    onProgress();
  }

  /** Resolves, once the reader is back on the page, with the ending earned or else a last word. */
  async play(setting: Setting): Promise<Ending | string> {
    const { adventure, endings, phrases } = await this.open();
    engine ??= await startEngine(this.site);
    const { state } = await engine.playAdventure({
      ...setting,
      container: document.body,
      book: this.book as Book,
      bookUrl: ROOT.pathname,
      phrasesUrl: urlOf(phrases),
      isThrifty: !this.hasPlayed,
    });
    this.hasPlayed = true;
    const { ending, marker, closing } = adventure.graph.states[state];
    // A story that names no endings has one, for finishing it.
    const index = endings.findIndex(({ name }) => name === ending && (name || marker === null));
    if (index < 0) return closing;
    this.found = [...this.found.filter((other) => other !== index), index];
    withStorage(() => localStorage.setItem(this.key, JSON.stringify(this.found)));
    return endings[index];
  }
}
