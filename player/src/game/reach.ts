export const NOT_ANSWERING = "Inkwalk is not answering. Start it again, then reload this page.";

/** `fetch`, with the same message for a server that is gone, whichever request finds out last. */
export function reach(url: string | URL, init?: RequestInit): Promise<Response> {
  return fetch(url, init).catch(() => {
    throw new Error(NOT_ANSWERING);
  });
}
