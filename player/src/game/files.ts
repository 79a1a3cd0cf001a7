/** The pictures and splats of a book or an exhibit. */
import { ExtSplats, SplatFileType, SplatMesh } from "@sparkjsdev/spark";
import { fetchBytes } from "./downloads";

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
