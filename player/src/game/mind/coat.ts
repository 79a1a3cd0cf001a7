/** A hero gets wet in the rain, and shakes itself once it is indoors. */
import type { Block } from "../../schema";
import { isWithin, roomsAmong } from "../place/blocks";
import type { Companion } from "./companion";

/** Seconds in a downpour that call for a shake. */
const SOAKED_SECONDS = 2;
/** It comes this far in, and then stands still, unless it is kept on the move for this long. */
const INSIDE_METRES = 0.3;
const PUT_OFF_SECONDS = 5;
const SHAKES = ["shake_off", "shiver"];

export class Coat {
  private soaking = 0;
  private secondsInside = 0;

  /** Where there is no room, any roof will do. */
  private readonly indoors: Block[];

  constructor(private readonly shelters: Block[]) {
    const rooms = roomsAmong(shelters);
    this.indoors = rooms.length ? rooms : shelters;
  }

  update(seconds: number, hero: Companion, rain: number): void {
    const { actor } = hero;
    if (!isWithin(this.shelters, actor)) this.soaking += rain * seconds;
    const isInside = isWithin(this.indoors, actor, INSIDE_METRES);
    this.secondsInside = isInside ? this.secondsInside + seconds : 0;
    if (isInside && SHAKES.includes(actor.action)) this.soaking = 0;
    const hasTime = actor.action === "idle" || this.secondsInside > PUT_OFF_SECONDS;
    if (this.soaking < SOAKED_SECONDS || !isInside || !hero.isFree || !hasTime) return;
    this.soaking = 0;
    const shake = SHAKES.find((name) => actor.can(name));
    if (shake) hero.express(shake);
  }
}
