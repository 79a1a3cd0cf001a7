/** Tells the reader what has happened: lines, finds, and the cheer at the end. */
import { Vector3 } from "three";
import type { Line } from "../../schema";
import type { Hud } from "../hud/hud";
import type { Prop } from "../things/prop";
import type { Game } from "./game";

const CELEBRATIONS = ["cheer", "wag", "jump"];
/** The last line is heard before the cheering starts. */
const CELEBRATION_DELAY_SECONDS = 1.8;
const ABOVE_A_FIND = new Vector3(0, 0.25, 0);

export class Teller {
  private secondsFinished = 0;

  constructor(
    private readonly game: Game,
    private readonly hud: Hud,
  ) {}

  /** Without a line to say so, a find is exclaimed at. */
  tell(line: Line | null, found: Prop[]): void {
    const { pointers } = this.hud;
    for (const { centre, state } of found) {
      if (!state?.position) continue;
      pointers.shine(centre);
      if (!line) pointers.exclaim("Aha!", new Vector3(...state.position).add(ABOVE_A_FIND));
    }
    if (!line) return;
    const { spot, text } = line;
    const { spots, troupe } = this.game;
    if (spot === null) pointers.say(text);
    else if (spot === "reader") pointers.think(text);
    else {
      pointers.say(text, spots.top(spot));
      troupe.extras.get(spots.at(spot).character ?? -1)?.speak();
    }
  }

  update(seconds: number): void {
    const { quest, hero, cues } = this.game;
    const before = this.secondsFinished;
    this.secondsFinished = quest.finished ? before + seconds : 0;
    if (!quest.finished && before > 0) this.hud.endCelebration();
    if (before > CELEBRATION_DELAY_SECONDS || this.secondsFinished <= CELEBRATION_DELAY_SECONDS)
      return;
    this.hud.celebrate();
    cues.play({ sound: "chime" }, hero.actor.pose.root.position);
    const clip = CELEBRATIONS.find((name) => hero.actor.can(name));
    if (clip && hero.isFree) hero.perform(clip);
  }
}
