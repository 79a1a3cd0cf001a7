/** The three ways in for a picture or a comic: dropped anywhere, pasted, or picked. */
import { warmUp } from "./api";
import { button, html } from "./dom";
import { beginHero } from "./hero-api";
import { dismissProblem, tellProblem } from "./notice";
import { pile } from "./pile";
import { addressOf, SHELF_ADDRESS, studioOf } from "./route";
import { type Named, sendComic } from "./sending";
import { comicsAmong } from "./sorting";
import { takeRig } from "./viewer-rigs";

export type Taker = (file: File) => Promise<void>;

/** The class of the place where a dropped picture becomes a hero. */
export const HERO_PLACE = "casting-call";
const PICTURES = "image/*,.heic,.heif";
/** As the server has it. A home folder dropped by mistake is refused before it is walked. */
const MOST_FILES = 50_000;

const { classList } = document.documentElement;

export const takeComic: Taker = (file) => takeComics([{ file, path: file.name }]);

export async function takeHero(file: File): Promise<void> {
  location.hash = studioOf((await beginHero(file)).id);
}

/** One comic opens as soon as it is on the shelf. Several join the shelf's queue. */
async function takeComics(files: Named[]): Promise<void> {
  const comics = await comicsAmong(files);
  if (comics.length === 1) return carry(comics[0]);
  if (!comics.length) return;
  pile.add(comics);
  location.hash = SHELF_ADDRESS;
}

async function carry(files: Named[]): Promise<void> {
  const [bar, stop] = [html("progress", { "aria-label": "Sent" }), new AbortController()];
  const cancel = button({ class: "link" }, () => stop.abort(), "Cancel");
  const sending = html("p", { class: "caption sending" }, "Carrying it to the shelf…", bar, cancel);
  document.body.append(sending);
  try {
    const onProgress = (share: number) => (bar.value = share);
    location.hash = addressOf((await sendComic(files, { signal: stop.signal, onProgress })).id);
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    sending.remove();
  }
}

async function take(found: Named[] | Promise<Named[]>, taker: Taker): Promise<void> {
  try {
    const files = await found;
    if (!files.length) return;
    dismissProblem();
    classList.add("is-uploading");
    const [{ file }] = files;
    if (files.length === 1) await (/\.glb$/i.test(file.name) ? takeRig : taker)(file);
    else if (taker === takeComic) await takeComics(files);
    else tellProblem("That is several files. Drop one at a time.");
  } catch (error) {
    tellProblem(error);
  } finally {
    classList.remove("is-uploading");
  }
}

function named(files: FileList | null | undefined): Named[] {
  return [...(files ?? [])].map((file) => ({ file, path: file.webkitRelativePath || file.name }));
}

async function filesUnder(entries: FileSystemEntry[]): Promise<Named[]> {
  const found: Named[] = [];
  for (const entry of entries) {
    if (entries.length > MOST_FILES)
      throw new Error("That folder holds too many files. Drop one book.");
    if (entry.name.startsWith(".")) continue;
    if (entry.isFile) {
      const file = await new Promise<File>((...ends) =>
        (entry as FileSystemFileEntry).file(...ends),
      );
      found.push({ file, path: entry.fullPath.slice(1) });
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const read = () => new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    for (let batch = await read(); batch.length; batch = await read()) entries.push(...batch);
  }
  if (!found.length) throw new Error("That folder is empty. Drop one that holds a comic's pages.");
  return found;
}

/** Shows where a dragged file would land, and says whether that is the place for heroes. */
function hover(target: EventTarget | null): boolean {
  const isOnPlace = target instanceof Element && target.closest(`.${HERO_PLACE}`) !== null;
  document.querySelector(`.${HERO_PLACE}`)?.classList.toggle("is-under-drag", isOnPlace);
  classList.toggle("is-dragging", target !== null && !isOnPlace);
  return isOnPlace;
}

/** `elsewhere` says who takes what is pasted, or dropped anywhere but on the place for heroes. */
export function acceptDrops(elsewhere: () => Taker): void {
  addEventListener("dragenter", () => warmUp("models"), { once: true });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    hover(event.target);
  });
  addEventListener("dragleave", () => hover(null));
  addEventListener("drop", (event) => {
    const taker = hover(event.target) ? takeHero : elsewhere();
    hover(null);
    if (event.defaultPrevented) return;
    event.preventDefault();
    const { files, items } = event.dataTransfer ?? {};
    const entries = [...(items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
    if (entries.some(({ isDirectory }) => isDirectory)) void take(filesUnder(entries), taker);
    else if (files?.length) void take(named(files), taker);
    else tellProblem("That is not a file. Save the picture first, or copy it and paste it here.");
  });
  addEventListener("paste", (event) => void take(named(event.clipboardData?.files), elsewhere()));
}

/** A comic is known by its content, so its picker hides no file. */
export function picker(label: string, taker: Taker): HTMLInputElement {
  const input = html("input", { type: "file", class: "unseen", "aria-label": label });
  if (taker === takeComic) input.multiple = true;
  else input.accept = PICTURES;
  input.addEventListener("click", () => warmUp("models"));
  input.addEventListener("change", async () => {
    await take(named(input.files), taker);
    input.value = "";
  });
  return input;
}

export function folderPicker(label: string): HTMLElement {
  const input = picker(label, takeComic);
  input.webkitdirectory = true;
  return button({ class: "link" }, () => input.click(), label);
}
