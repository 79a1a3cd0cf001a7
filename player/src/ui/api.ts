/** The server's API. Every failure is an Error whose message is fit to show. */
import { reach } from "../game/reach";
import type * as schema from "../schema";
import type { Choices, Cover, Exhibit, Refusal, Snapshot, Volume } from "../schema";

export const BOOKS = "api/books";
const EXHIBIT = "api/exhibit";

export type Correction =
  | schema.ReshapePanel
  | schema.SplitPanel
  | schema.MergePanels
  | schema.AddPanel
  | schema.RemovePanel
  | schema.MovePanel
  | schema.SetDirection
  | schema.SetHints
  | schema.ClickFigure;

export const UNEXPLAINED: Refusal = {
  detail: "Something went wrong in Inkwalk. Its terminal has the details.",
};

export async function call(url: string, init?: RequestInit): Promise<Response> {
  const response = await reach(url, init);
  if (response.ok) return response;
  const refusal: Refusal = await response.json().catch(() => UNEXPLAINED);
  throw new Error(refusal.detail);
}

export async function postJson<Answer>(url: string, body: unknown): Promise<Answer> {
  const headers = { "Content-Type": "application/json" };
  return (await call(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

export async function postFile<Answer>(url: string, file: File): Promise<Answer> {
  const query = new URLSearchParams({ name: file.name });
  return (await call(`${url}?${query}`, { method: "POST", body: file })).json();
}

/** Has the server import what is about to be needed. The request that needs it tells of failure. */
export function warmUp(need: "models" | "redraw"): void {
  call(`api/warm-up/${need}`, { method: "POST" }).catch(console.warn);
}

function bookUrl(id: string): string {
  return `${BOOKS}/${encodeURIComponent(id)}`;
}

export const pageUrl = (id: string, number: number) => `${bookUrl(id)}/pages/${number}`;
export const glimpseUrl = (id: string, edition: string) =>
  `${bookUrl(id)}/glimpse?${new URLSearchParams({ edition })}`;
export const coverUrl = (id: string) => `${bookUrl(id)}/cover`;
export const folderUrl = (id: string) => `${bookUrl(id)}/files/`;
export const fileUrl = (id: string, name: string) => folderUrl(id) + encodeURIComponent(name);

export const EXHIBIT_FOLDER_URL = `${EXHIBIT}/`;

export async function getExhibit(): Promise<Exhibit> {
  return (await call(EXHIBIT)).json();
}

export async function listBooks(): Promise<Cover[]> {
  return (await call(BOOKS)).json();
}

/** With `wait` the answer is a moment in coming while there is work, and then lacks the book. */
export async function getBook(id: string, wait = false): Promise<Volume> {
  return (await call(`${bookUrl(id)}?wait=${wait}`)).json();
}

export function visitBook(id: string): Promise<Volume> {
  return postJson(`${bookUrl(id)}/visit`, null);
}

export async function getThumbnail(id: string, number: number): Promise<Blob> {
  return (await call(`${pageUrl(id, number)}/thumbnail`)).blob();
}

export async function cancelJob(id: string): Promise<void> {
  await call(`${bookUrl(id)}/job`, { method: "DELETE" });
}

export async function removeBook(id: string): Promise<void> {
  await call(bookUrl(id), { method: "DELETE" });
}

export function makeBook(id: string, choices: Partial<Choices>): Promise<Volume> {
  return postJson(`${bookUrl(id)}/make`, choices);
}

export function correctPage(id: string, correction: Correction): Promise<Volume> {
  return postJson(`${bookUrl(id)}/corrections`, correction);
}

export function undoCorrection(id: string): Promise<Volume> {
  return postJson(`${bookUrl(id)}/undo`, null);
}

export function redrawEnding(id: string, snapshot: Snapshot): Promise<Volume> {
  return postJson(`${bookUrl(id)}/endings`, snapshot);
}
