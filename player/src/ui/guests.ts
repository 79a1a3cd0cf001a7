/** Under a book's cast: the heroes on the shelf, any of whom can play the drawn one's part. */
import type { HeroCover } from "../schema";
import { art, button, html, setChildren } from "./dom";
import { heroFileUrl, listHeroes, nameOf } from "./hero-api";
import { picker, takeHero } from "./intake";
import { tellProblem } from "./notice";

/** As a book's choice of guest, it gives the part back. */
export const DRAWN = "drawn";

export class Guests {
  private readonly portraits = html("div", { class: "portraits" });
  private readonly label = html("span", {}, "Or cast your own:");
  private readonly undo = button(
    { class: "action plain" },
    () => this.cast(DRAWN),
    "Back to the drawn hero",
  );
  private readonly input = picker("Choose a picture of your hero", takeHero);
  private readonly invite = button(
    { class: "action plain" },
    () => this.input.click(),
    "From a photo",
  );
  readonly element = html(
    "div",
    { class: "cast guests" },
    this.portraits,
    this.label,
    this.undo,
    this.invite,
  );

  constructor(private readonly cast: (guest: string) => void) {
    this.show(false, false);
    listHeroes().then((heroes) => this.list(heroes), tellProblem);
  }

  /** `invites` offers to make a hero, too. */
  show(hasGuest: boolean, invites: boolean): void {
    this.invite.hidden = hasGuest || !invites;
    this.undo.hidden = !hasGuest;
    this.label.hidden = hasGuest;
  }

  private list(heroes: HeroCover[]): void {
    const portraits = heroes.map(({ id, name, portrait, file }) => {
      const title = `Cast ${nameOf({ name })}`;
      const picture = file && portrait && art(heroFileUrl(id, portrait), "cutout");
      return picture && button({ class: "portrait", title }, () => this.cast(id), picture);
    });
    setChildren(this.portraits, ...portraits);
  }
}
