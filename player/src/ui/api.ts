/** The server's API. Every failure is an Error whose message is fit to show. */
import { reach } from "../game/reach";
import type { Choices, Cover, Exhibit, Refusal, Snapshot, Volume } from "../schema";

const BOOKS = "api/books";
const EXHIBIT = "api/exhibit";

export async function call(url: string, init?: RequestInit): Promise<Response> {
  const response = await reach(url, init);
  if (response.ok) return response;
  const refusal: Refusal = await response.json().catch(() => ({
    detail: "Something went wrong in Inkwalk. Its terminal has the details.",
  }));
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

function bookUrl(id: string): string {
  return `${BOOKS}/${encodeURIComponent(id)}`;
}

export const pageUrl = (id: string) => `${bookUrl(id)}/page`;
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

export async function getBook(id: string): Promise<Volume> {
  return (await call(bookUrl(id))).json();
}

export function uploadPage(file: File): Promise<Volume> {
  return postFile(BOOKS, file);
}

export async function removeBook(id: string): Promise<void> {
  await call(bookUrl(id), { method: "DELETE" });
}

export function makeBook(id: string, choices: Partial<Choices>): Promise<Volume> {
  return postJson(`${bookUrl(id)}/make`, choices);
}

export function redrawEnding(id: string, snapshot: Snapshot): Promise<Volume> {
  return postJson(`${bookUrl(id)}/endings`, snapshot);
}
