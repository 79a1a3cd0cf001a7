/** Sends a comic or a packed book to the shelf, as one file or as many. */
import type { Parcel, Refusal, Volume } from "../schema";
import { BOOKS, call, postJson, UNEXPLAINED } from "./api";

const PARCELS = "api/parcels";

/** A file, and where it lies among those that it came with. */
export interface Named {
  file: File;
  /** It starts with its folder's name, if it has one. */
  path: string;
}

export interface Watch {
  signal: AbortSignal;
  onProgress(share: number): void;
}

/** "Moon 01.jpg" and "Moon 02.jpg" are pages of "Moon". */
export function sharedStem(files: Named[]): string | null {
  const stems = new Set(files.map(({ file }) => file.name.replace(/[\W_\d]*\.\w+$/, "")));
  return stems.size === 1 ? [...stems][0] : null;
}

export function nameOfComic(files: Named[]): string {
  const [{ path }] = files;
  return path.includes("/") || files.length === 1
    ? path.split("/")[0]
    : sharedStem(files) || "My comic";
}

export async function sendComic(files: Named[], { signal, onProgress }: Watch): Promise<Volume> {
  const name = nameOfComic(files);
  if (files.length === 1) {
    return JSON.parse(await send(withName(BOOKS, name), files[0].file, { signal, onProgress }));
  }
  const parcel: Parcel = await postJson(withName(PARCELS, name), null);
  const url = `${PARCELS}/${parcel.id}`;
  try {
    for (const [index, { file, path }] of files.entries()) {
      const onPart = (share: number) => onProgress((index + share) / files.length);
      await send(withName(`${url}/files`, path), file, { signal, onProgress: onPart });
    }
  } catch (error) {
    await call(url, { method: "DELETE" });
    throw error;
  }
  return postJson(`${url}/shelve`, null);
}

const withName = (url: string, name: string) => `${url}?${new URLSearchParams({ name })}`;

/** `fetch` does not tell how much of a body has gone. */
function send(url: string, file: File, { signal, onProgress }: Watch): Promise<string> {
  signal.throwIfAborted();
  const request = new XMLHttpRequest();
  signal.onabort = () => request.abort();
  return new Promise((resolve, reject) => {
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / (total || 1));
    request.onabort = () => reject(signal.reason);
    request.onerror = () =>
      reject(new Error(`${file.name} could not be sent. Check that Inkwalk is still running.`));
    request.onload = () => {
      if (request.status < 300) return resolve(request.responseText);
      const isExplained = request.getResponseHeader("Content-Type") === "application/json";
      const refusal: Refusal = isExplained ? JSON.parse(request.responseText) : UNEXPLAINED;
      reject(new Error(refusal.detail));
    };
    request.open("POST", url);
    request.send(file);
  });
}
