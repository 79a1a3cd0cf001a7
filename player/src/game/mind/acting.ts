/** Scripts that play one action. */
import type { Actor } from "../body/actor";
import type { Script } from "../easing";

/** How long a looping action such as digging lasts before it takes effect. */
const LOOPED_WORK_SECONDS = 2;
/** A search finds what it is after this far through, however early it is best seen. */
const SEARCH_SHARE = 0.75;
const SEARCHES = ["dig", "sniff"];
/** The next action begins to fade in while this much of the last is left. */
const OVERLAP_SECONDS = 0.1;

/** Ends once the hero has got into the posture for an action, and begun it. */
export function* begin(actor: Actor, name: string, rate = 1): Script {
  actor.play(name, rate);
  while (actor.playback.isPreparing) yield;
}

export function* finish({ playback }: Actor): Script {
  while (!playback.current.move.loop && playback.current.secondsLeft > OVERLAP_SECONDS) yield;
}

export function* wait(seconds: number): Script {
  for (let elapsed = 0; elapsed < seconds; ) elapsed += yield;
}

export function* act(actor: Actor, name: string, onEffect = () => {}): Script {
  yield* begin(actor, name);
  const { current } = actor.playback;
  const { contact, seconds } = current.move;
  const effect = SEARCHES.includes(name) ? SEARCH_SHARE * seconds : Math.min(contact, seconds);
  if (current.move.loop) yield* wait(LOOPED_WORK_SECONDS);
  else while (current.time < effect) yield;
  onEffect();
  yield* finish(actor);
}

/** Plays the first of these actions that the hero has, if any. */
export function* express(actor: Actor, ...names: string[]): Script {
  const name = names.find((each) => actor.can(each));
  if (name) yield* act(actor, name);
}
