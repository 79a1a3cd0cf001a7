/** Fetching the files of a book or an exhibit. */
import { SplatFileType, SplatMesh } from "@sparkjsdev/spark";

export async function fetchBytes(url: URL): Promise<ArrayBuffer> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) {
    const name = url.pathname.split("/").at(-1);
    throw new Error(
      `Could not load ${name}. Check that Inkwalk is running and its files are whole.`,
    );
  }
  return response.arrayBuffer();
}

export async function loadSplats(url: URL): Promise<SplatMesh> {
  const mesh = new SplatMesh({
    fileBytes: await fetchBytes(url),
    fileType: SplatFileType.SPZ,
    extSplats: true,
    covSplats: true,
    editable: false,
  });
  return mesh.initialized;
}
