/** All the props, and which of those that the reader carries is in hand. */
import type { ExtSplats } from "@sparkjsdev/spark";
import { Quaternion } from "three";
import type { Graph, PropState, Spot, State } from "../../schema";
import type { Figure } from "../figure/figure";
import type { Hands, Hold } from "../hands";
import { UP } from "../place/ground";
import { Prop } from "./prop";
import { PropSplats } from "./prop-splats";

/** The longest that a thing is in a hero's mouth or hand, as a share of its body's length. */
const CARRIED_SHARE = 0.36;

/** Across the mouth, or fore and aft in a hand. */
function heroHold({ actor }: Figure): Hold {
  const { pose, grip, build, length } = actor;
  const across = new Quaternion().setFromAxisAngle(UP, build.isBiped ? 0 : Math.PI / 2);
  const rotation = pose.world[grip.joint].rotation.clone().multiply(across);
  return { centre: pose.gripAt(grip), rotation, metres: CARRIED_SHARE * length };
}

export class Props {
  /** The reader's, the last taken last. */
  private carried: string[] = [];

  readonly all = new Map<string, Prop>();
  /** Undefined for a story without props. */
  readonly splats?: PropSplats;

  /** `parts` are in the order of the graph's props. */
  constructor(
    graph: Graph,
    parts: ExtSplats[],
    private readonly hands: Hands,
  ) {
    const placings = Object.values(graph.states).flatMap(({ props }) => props);
    const carried = new Set(placings.filter(({ position }) => !position).map(({ prop }) => prop));
    Object.keys(graph.props).forEach(
      (name, i) => void this.all.set(name, new Prop(parts[i], carried.has(name))),
    );
    if (parts.length) this.splats = new PropSplats(parts);
  }

  get areMoving(): boolean {
    return [...this.all.values()].some((prop) => prop.isMoving);
  }

  get isHeroCarrying(): boolean {
    return [...this.all.values()].some(({ state }) => state?.carrier === "hero" && !state.position);
  }

  /** Where props lie on a spot, they are the goal, and the tallest gives its height. */
  heightAt(position: Spot["position"]): number | undefined {
    const lying = [...this.all.values()].filter(
      ({ state }) => `${state?.position}` === `${position}`,
    );
    return lying.length ? Math.max(...lying.map(({ height }) => height)) : undefined;
  }

  /** Returns the treasures that have come to light. */
  direct({ props }: State, instantly: boolean, thrownAt?: PropState["position"]): Prop[] {
    const carried = props.flatMap(({ prop, position, carrier }) =>
      !position && carrier === "reader" ? prop : [],
    );
    this.carried = [...new Set([...this.carried, ...carried])].filter((name) =>
      carried.includes(name),
    );
    return [...this.all]
      .filter(([name, prop]) =>
        prop.moveTo(
          props.find((state) => state.prop === name),
          instantly,
          thrownAt,
        ),
      )
      .map(([, prop]) => prop);
  }

  /** Brings out one that the reader carries, and puts the others by. */
  takeOut(name: string): void {
    this.carried = [...this.carried.filter((other) => other !== name), name];
  }

  update(seconds: number): void {
    const inHand = this.carried.at(-1);
    this.hands.grip = inHand === undefined ? undefined : this.all.get(inHand)?.grip;
    for (const [name, prop] of this.all) {
      prop.isPocketed = this.carried.includes(name) && (name !== inHand || this.hands.areFull);
      prop.update(seconds);
    }
  }

  /** Call it once the hands have been shown. */
  show(hero: Figure, opacity: number): void {
    for (const prop of this.all.values()) {
      prop.show(
        ({ grip }, carrier) => (carrier === "hero" ? heroHold(hero) : this.hands.hold(grip)),
        opacity,
      );
    }
    this.splats?.show([...this.all.values()]);
  }
}
