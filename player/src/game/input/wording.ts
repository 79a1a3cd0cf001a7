/** Rewords an author's "press E" for a reader who has no keys. */

const GESTURES: [keys: RegExp, gesture: string][] = [
  [/^[E1XCVZ]$/, "tap the yellow button"],
  [/^[2-7IR]$/, "tap Tricks"],
  [/^Q$/, "tap Throw"],
  [/^P$/, "tap Pet"],
  [/^F$/, "hold Speak"],
  [/^T$/, "tap Type"],
  [/^H$/, "tap the question mark"],
  [/^(B|Enter)$/, "tap Page"],
  [/^Shift$/, "push the stick further"],
  [/^W$/, "push the stick"],
];

/** What follows tells a key from "hold 2 eggs". */
const PRESSING =
  /\b([Pp]ress|[Hh]it|[Hh]old)(?: down)?(?: the)? ([A-Z1-7]|Shift|Enter)(?: key\b|(?=$|[.,;:!?]| (?:to|and|or|for|at|by|near|when|while|again)\b))/g;
const WALKING = /\b(?:the )?(?:W,? ?A,? ?S,? ?(?:and )?D(?: keys)?|arrow keys)\b/g;

export function forFingers(text: string): string {
  return text.replace(WALKING, "the stick").replace(PRESSING, (whole, verb: string, key) => {
    const gesture = GESTURES.find(([keys]) => keys.test(key))?.[1];
    if (!gesture) return whole;
    return verb === verb.toLowerCase() ? gesture : gesture[0].toUpperCase() + gesture.slice(1);
  });
}
