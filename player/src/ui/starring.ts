/** The hero's card: a cut-out that lifts off the page, the solid hero, and the rest of the cast. */
import { prefersStillness } from "../game/easing";
import type { Appearance, PageReading } from "../schema";
import { cutout } from "./cutout";
import { button, html, setChildren, whenChanged } from "./dom";
import { Guests } from "./guests";
import { type Box, type Point, pointOn, wholest } from "./outlines";
import { solidOn } from "./solid";

const MOST_PORTRAITS = 5;
const LIFT_MILLISECONDS = 1500;

export interface StarringOptions {
  pageUrl: string;
  pageSize: Point;
  rectOf(box: Box): DOMRect;
  chooseHero(at: Point): void;
  chooseGuest(guest: string): void;
  togglePicking(): void;
}

interface Billing {
  picking: boolean;
  still: boolean;
  hasGuest: boolean;
  /** Whether the page was drawn from its world, so that no one on it can have been misread. */
  isStaged: boolean;
  name: string | null;
}

export class Starring {
  private readonly standee = html("div", { class: "standee" });
  private readonly podium = html("div", { class: "podium rays" }, this.standee);
  private readonly portraits = html("div", { class: "portraits" });
  private readonly pick = button({ class: "action plain" }, () => this.options.togglePicking());
  private readonly cast = html("div", { class: "cast" }, this.portraits, this.pick);
  private readonly guests = new Guests((guest) => this.options.chooseGuest(guest));
  private readonly billing = html("h2", { class: "caption" });
  private readonly showSolid = solidOn(this.podium);
  readonly element = html(
    "section",
    { class: "frame starring" },
    this.billing,
    this.podium,
    this.cast,
    this.guests.element,
  );

  constructor(private readonly options: StarringOptions) {}

  /**
   * A hero that is new, and has no file yet, flies in from where it is drawn.
   * `still` keeps to the cut-out, so that another animation has the machine to itself.
   */
  show(
    reading: PageReading | null,
    heroUrl: string | null,
    { picking, still, hasGuest, isStaged, name }: Billing,
  ): void {
    const hero = reading?.characters[reading.hero ?? -1];
    this.showStandee(hero && !hasGuest ? wholest(hero) : null, heroUrl === null);
    this.showSolid(still ? null : heroUrl);
    const others = reading?.characters.filter((character) => character !== hero) ?? [];
    this.showPortraits(others.slice(0, MOST_PORTRAITS).map(wholest));
    this.billing.textContent = name ? `Starring ${name}` : "Starring";
    this.guests.show(hasGuest, isStaged);
    this.cast.hidden = isStaged && !others.length;
    this.cast.inert = reading === null;
    this.pick.textContent = picking ? "Never mind" : "Pick another hero";
    this.pick.ariaPressed = `${picking}`;
  }

  /** Frees the graphics card. The next `show` brings the hero back. */
  rest(): void {
    this.showSolid(null);
  }

  private readonly showStandee = whenChanged((figure: Appearance | null, isNew: boolean) => {
    const { pageUrl, pageSize } = this.options;
    const picture = figure && cutout(pageUrl, pageSize, figure);
    setChildren(this.standee, picture ?? html("b", { "aria-hidden": "true" }, isNew ? "?" : ""));
    if (figure && isNew && !prefersStillness()) this.liftFrom(figure.box);
  });

  private liftFrom(box: Box): void {
    const [from, to] = [this.options.rectOf(box), this.standee.getBoundingClientRect()];
    const x = from.x + from.width / 2 - (to.x + to.width / 2);
    const y = from.y + from.height / 2 - (to.y + to.height / 2);
    const scale = Math.max(from.width / to.width, from.height / to.height);
    const transform = [
      `translate(${x}px, ${y}px) scale(${1.1 * scale}) rotate(0deg)`,
      `translate(${x}px, ${y - 24}px) scale(${1.3 * scale}) rotate(-5deg)`,
      "none",
    ];
    this.standee.animate({ transform, easing: "ease-in-out" }, LIFT_MILLISECONDS);
  }

  private readonly showPortraits = whenChanged((figures: Appearance[]) => {
    const { pageUrl, pageSize, chooseHero } = this.options;
    const portraits = figures.map((figure, index) => {
      const picture = cutout(pageUrl, pageSize, figure);
      const [, , width, height] = figure.box;
      if (height > width) picture.setAttribute("preserveAspectRatio", "xMidYMin slice");
      const title = `Make character ${index + 1} the hero`;
      return button({ class: "portrait", title }, () => chooseHero(pointOn(figure)), picture);
    });
    setChildren(this.portraits, ...portraits);
  });
}
