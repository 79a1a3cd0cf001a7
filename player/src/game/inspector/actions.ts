/** A hero's actions as buttons, in groups. */
import { button, html } from "../../ui/dom";
import type { Move } from "../body/move";

export function spoken(action: string): string {
  return action.replaceAll("_", " ");
}

/** An action is in the first group that it fits, and the groups are shown last first. */
const GROUPS: [title: string, fits: (move: Move) => boolean][] = [
  ["Bits and pieces", ({ name }) => /_from_|^(pick_up|carry|drop|catch|throw)$/.test(name)],
  ["At rest", ({ name, starts, ends }) => starts !== ends || /^(idle|sleep|stretch)$/.test(name)],
  ["On the move", ({ name, isGait }) => isGait || /^(jump|leap)$/.test(name)],
  ["Tricks", () => true],
];

export function actionButtons(moves: Move[], choose: (name: string) => void) {
  const buttons = new Map(
    moves.map(({ name }) => [name, button({ class: "chip" }, () => choose(name), spoken(name))]),
  );
  const groups = GROUPS.toReversed().flatMap((group) => {
    const own = moves.filter((move) => GROUPS.find(([, fits]) => fits(move)) === group);
    const chips = html("div", { class: "chips" }, ...own.map(({ name }) => buttons.get(name)));
    return own.length
      ? [html("section", { "aria-label": group[0] }, html("h3", {}, group[0]), chips)]
      : [];
  });
  return { buttons, groups };
}
