/** Animated GLBs that were dropped in. The server makes a hero of each, which lives in this tab. */
import type { HeroLink } from "../playground";
import { call, EXHIBIT_FOLDER_URL } from "./api";
import { EXHIBIT_ADDRESS } from "./route";

export interface Rig extends HeroLink {
  /** What its owner should know about how it was taken. */
  notes: string[];
}

export const droppedRigs: Rig[] = [];
let waiting: Rig | undefined;

/** Rejects with the server's message. */
export async function importRig(file: File): Promise<Rig> {
  const query = new URLSearchParams({ name: file.name });
  const response = await call(`${EXHIBIT_FOLDER_URL}import?${query}`, {
    method: "POST",
    body: file,
  });
  const rig = {
    name: file.name,
    url: URL.createObjectURL(await response.blob()),
    notes: JSON.parse(response.headers.get("Inkwalk-Notes") ?? "[]"),
  };
  droppedRigs.push(rig);
  return rig;
}

/** For a GLB that is dropped anywhere but in the playground: it opens one. */
export async function takeRig(file: File): Promise<void> {
  waiting = await importRig(file);
  if (location.hash === EXHIBIT_ADDRESS) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = EXHIBIT_ADDRESS;
}

/** The one that `takeRig` is opening the playground for, once. */
export function claimRig(): Rig | undefined {
  const rig = waiting;
  waiting = undefined;
  return rig;
}
