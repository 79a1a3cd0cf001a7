/** Fetching bytes. A file whose name ends in `.gz` is opened, since a plain host compresses nothing. */
import { reach } from "./reach";

declare global {
  /** What a published page has fetched, by address. Its engine is another bundle, and looks here. */
  var inkwalkHeld: Map<string, Promise<Blob>> | undefined;
}

const GZIP_MAGIC = 0x1f8b;
export const CUT_OFF = "The connection was lost. Check it, and try again.";
const SANDBOXED =
  "This frame may not fetch the world. Open it in a tab, or add allow-same-origin to its sandbox.";

export async function fetchBytes(url: URL): Promise<ArrayBuffer> {
  const blob = await (globalThis.inkwalkHeld ? hold(url) : bodyOf(url, await reach(url)));
  const head = new DataView(await blob.slice(0, 2).arrayBuffer());
  // Some hosts call such a file's gzip an encoding, and the browser has then opened it already.
  const isPacked = url.pathname.endsWith(".gz") && head.byteLength === 2;
  if (!isPacked || head.getUint16(0) !== GZIP_MAGIC) return blob.arrayBuffer();
  return new Response(blob.stream().pipeThrough(new DecompressionStream("gzip")))
    .arrayBuffer()
    .catch(() => Promise.reject(unloadable(url)));
}

/** Fetches a file once, however often it is asked for. `count` is told of bytes as they come. */
export function hold(url: URL, count?: (bytes: number) => void): Promise<Blob> {
  globalThis.inkwalkHeld ??= new Map();
  const held = globalThis.inkwalkHeld;
  const blob =
    held.get(url.href) ??
    fetch(url)
      .then((response) => bodyOf(url, response, count))
      .catch((error) => {
        held.delete(url.href);
        if (!(error instanceof TypeError)) throw error;
        throw new Error(origin === "null" ? SANDBOXED : CUT_OFF);
      });
  held.set(url.href, blob);
  return blob;
}

/** Frees what is held from under `folder`, except for the files to `keep`. */
export function release(folder: URL, keep: URL[]): void {
  for (const href of globalThis.inkwalkHeld?.keys() ?? []) {
    const isKept = !href.startsWith(folder.href) || keep.some((url) => url.href === href);
    if (!isKept) globalThis.inkwalkHeld?.delete(href);
  }
}

async function bodyOf(url: URL, response: Response, count?: (bytes: number) => void) {
  if (!response.ok) throw unloadable(url);
  if (!count) return response.blob();
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, onward) {
      count(chunk.length);
      onward.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter)).blob();
}

function unloadable(url: URL): Error {
  const name = url.pathname.split("/").at(-1);
  return new Error(`Could not load ${name}. Check that its file is there and whole.`);
}
