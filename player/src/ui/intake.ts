/** The three ways in for a picture: dropped anywhere, pasted, or picked. */
import { uploadPage } from "./api";
import { html } from "./dom";
import { beginHero } from "./hero-api";
import { dismissProblem, tellProblem } from "./notice";
import { addressOf, studioOf } from "./route";
import { takeRig } from "./viewer-rigs";

export type Taker = (file: File) => Promise<void>;

/** The class of the place where a dropped picture becomes a hero. */
export const HERO_PLACE = "casting-call";
const PICTURES = "image/png,image/jpeg,image/webp,image/heic,image/heif,.heic,.heif";

const { classList } = document.documentElement;

export async function takePage(file: File): Promise<void> {
  location.hash = addressOf((await uploadPage(file)).id);
}

export async function takeHero(file: File): Promise<void> {
  location.hash = studioOf((await beginHero(file)).id);
}

async function take(files: FileList | null | undefined, taker: Taker): Promise<void> {
  if (!files?.length) return;
  if (files.length > 1) return tellProblem("That is several files. Drop one at a time.");
  dismissProblem();
  classList.add("is-uploading");
  try {
    await (/\.glb$/i.test(files[0].name) ? takeRig : taker)(files[0]);
  } catch (error) {
    tellProblem(error);
  } finally {
    classList.remove("is-uploading");
  }
}

/** Shows where a dragged file would land, and says whether that is the place for heroes. */
function hover(target: EventTarget | null): boolean {
  const isOnPlace = target instanceof Element && target.closest(`.${HERO_PLACE}`) !== null;
  document.querySelector(`.${HERO_PLACE}`)?.classList.toggle("is-under-drag", isOnPlace);
  classList.toggle("is-dragging", target !== null && !isOnPlace);
  return isOnPlace;
}

/** `elsewhere` takes whatever is pasted, or dropped anywhere but on the place for heroes. */
export function acceptDrops(elsewhere: Taker): void {
  addEventListener("dragover", (event) => {
    event.preventDefault();
    hover(event.target);
  });
  addEventListener("dragleave", () => hover(null));
  addEventListener("drop", (event) => {
    const taker = hover(event.target) ? takeHero : elsewhere;
    hover(null);
    if (event.defaultPrevented) return;
    event.preventDefault();
    const { files, items } = event.dataTransfer ?? {};
    if (items?.[0]?.webkitGetAsEntry()?.isDirectory) {
      tellProblem("That is a folder. Drop one page from inside it.");
    } else if (files?.length) void take(files, taker);
    else tellProblem("That is not a file. Save the picture first, or copy it and paste it here.");
  });
  addEventListener("paste", (event) => void take(event.clipboardData?.files, elsewhere));
}

export function picker(label: string, taker: Taker): HTMLInputElement {
  const input = html("input", {
    type: "file",
    accept: PICTURES,
    class: "unseen",
    "aria-label": label,
  });
  input.addEventListener("change", async () => {
    await take(input.files, taker);
    input.value = "";
  });
  return input;
}
