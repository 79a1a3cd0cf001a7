/** The part of the server's API that keeps a person's own heroes. */
import type * as schema from "../schema";
import { call, postFile, postJson } from "./api";

const HEROES = "api/heroes";

export type Edit =
  | schema.Pointing
  | schema.Pinning
  | schema.BodyChange
  | schema.Naming
  | schema.Discarding
  | schema.Undoing;
type Answer = Promise<schema.Studio>;

const heroUrl = (id: string) => `${HEROES}/${encodeURIComponent(id)}`;

export const heroFileUrl = (id: string, name: string) =>
  `${heroUrl(id)}/files/${encodeURIComponent(name)}`;
export const downloadUrl = (id: string) => `${heroUrl(id)}/hero.glb`;
export const nameOf = ({ name }: { name: string | null }) => name ?? "Your hero";

export async function listHeroes(): Promise<schema.HeroCover[]> {
  return (await call(HEROES)).json();
}

export async function getHero(id: string, wait = false): Answer {
  return (await call(`${heroUrl(id)}?wait=${wait}`)).json();
}

export async function removeHero(id: string): Promise<void> {
  await call(heroUrl(id), { method: "DELETE" });
}

export const beginHero = (picture: File): Answer => postFile(HEROES, picture);
export const addPicture = (id: string, picture: File): Answer =>
  postFile(`${heroUrl(id)}/pictures`, picture);
export const editHero = (id: string, edit: Edit): Answer => postJson(`${heroUrl(id)}/edits`, edit);
export const makeHero = (id: string, quality: schema.Take["quality"]): Answer =>
  postJson(`${heroUrl(id)}/make?quality=${quality}`, null);
