/** Fetching the files of a book or an exhibit. */
import { ExtSplats, SplatFileType, SplatMesh } from "@sparkjsdev/spark";
import { reach } from "./reach";

export async function fetchBytes(url: URL): Promise<ArrayBuffer> {
  const response = await reach(url);
  if (!response.ok) {
    const name = url.pathname.split("/").at(-1);
    throw new Error(`Could not load ${name}. Check that its file is there and whole.`);
  }
  return response.arrayBuffer();
}

export async function loadPicture(url: URL): Promise<ImageBitmap> {
  return createImageBitmap(new Blob([await fetchBytes(url)]));
}

export async function loadSplats(url: URL): Promise<ExtSplats> {
  return new ExtSplats({ fileBytes: await fetchBytes(url), fileType: SplatFileType.SPZ })
    .initialized;
}

export async function loadMesh(url: URL): Promise<SplatMesh> {
  return new SplatMesh({ extSplats: await loadSplats(url), covSplats: true, editable: false })
    .initialized;
}
