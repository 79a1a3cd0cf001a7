/** The server's API. Every failure is an Error whose message is fit to show. */
import { reach } from "../game/reach";
import type { Choices, Cover, Exhibit, Refusal, Snapshot, Volume } from "../schema";

const BOOKS = "api/books";
const EXHIBIT = "api/exhibit";

async function call(url: string, init?: RequestInit): Promise<Response> {
  const response = await reach(url, init);
  if (response.ok) return response;
  const refusal: Refusal = await response.json().catch(() => ({
    detail: "Something went wrong in Inkwalk. Its terminal has the details.",
  }));
  throw new Error(refusal.detail);
}

async function post(url: string, body: Choices | Snapshot): Promise<Volume> {
  const headers = { "Content-Type": "application/json" };
  return (await call(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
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

export async function uploadPage(file: File): Promise<Volume> {
  const query = new URLSearchParams({ name: file.name });
  return (await call(`${BOOKS}?${query}`, { method: "POST", body: file })).json();
}

export async function removeBook(id: string): Promise<void> {
  await call(bookUrl(id), { method: "DELETE" });
}

export function makeBook(id: string, choices: Partial<Choices>): Promise<Volume> {
  return post(`${bookUrl(id)}/make`, { panel: null, hero_at: null, ...choices });
}

export function redrawEnding(id: string, snapshot: Snapshot): Promise<Volume> {
  return post(`${bookUrl(id)}/endings`, snapshot);
}
