/** The three ways in for a picture or a comic: dropped anywhere, pasted, or picked. */
import { type Named, uploadComic, uploadFiles, warmUp } from "./api";
import { button, html } from "./dom";
import { beginHero } from "./hero-api";
import { dismissProblem, tellProblem } from "./notice";
import { addressOf, studioOf } from "./route";
import { takeRig } from "./viewer-rigs";

export type Taker = (file: File) => Promise<void>;

/** The class of the place where a dropped picture becomes a hero. */
export const HERO_PLACE = "casting-call";
const PICTURES = "image/*,.heic,.heif";
/** As the server has it. A home folder dropped by mistake is refused before it is walked. */
const MOST_FILES = 50_000;

const { classList } = document.documentElement;

export async function takeComic(file: File): Promise<void> {
  location.hash = addressOf((await uploadComic(file)).id);
}

export async function takeHero(file: File): Promise<void> {
  location.hash = studioOf((await beginHero(file)).id);
}

/** Several files are the pages of one comic. A path starts with its folder's name, if it has one. */
async function take(found: Named[] | Promise<Named[]>, taker: Taker): Promise<void> {
  const bar = html("progress");
  const sending = html("label", { class: "caption sending" }, "Carrying it to the shelf… ", bar);
  try {
    const files = await found;
    if (!files.length) return;
    dismissProblem();
    classList.add("is-uploading");
    document.body.append(sending);
    const [{ file, path }] = files;
    if (files.length === 1) await (/\.glb$/i.test(file.name) ? takeRig : taker)(file);
    else if (taker !== takeComic) tellProblem("That is several files. Drop one at a time.");
    else {
      const name = path.includes("/") ? path.split("/")[0] : sharedName(files);
      location.hash = addressOf(
        (await uploadFiles(name, files, (share) => (bar.value = share))).id,
      );
    }
  } catch (error) {
    tellProblem(error);
  } finally {
    classList.remove("is-uploading");
    sending.remove();
  }
}

/** "Moon 01.jpg" and "Moon 02.jpg" are pages of "Moon". */
function sharedName(files: Named[]): string {
  const stems = new Set(files.map(({ file }) => file.name.replace(/[\W_\d]*\.\w+$/, "")));
  return (stems.size === 1 && [...stems][0]) || "My comic";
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
