/** What the editor's tabs work with. */
import type { Place, Spot, Story, Vocabulary } from "../../schema";
import type { Child } from "../dom";
import type { Stage } from "./stage";

export type Position = Spot["position"];

export interface Bench {
  story: Story;
  /** Where the spots really are, once the compiler has settled them. */
  spots: Record<string, Spot>;
  place: Place;
  vocabulary: Vocabulary;
  stage: Stage;
  /** Says that the story's shape has changed: draws the tab again, with the card `id` open. */
  changed(id?: string): void;
  /** A card that unfolds. Ids are paths in the story, such as "steps.dig". */
  card(id: string, title: () => string, body: () => Child[], onOpen?: () => void): HTMLElement;
  /** Saves, and shows a shot as the page will have it. */
  preview(ending: string, index: number): void;
}
