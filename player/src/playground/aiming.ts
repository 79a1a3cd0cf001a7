/** Where a throw in the playground starts and where it is aimed. */
import { type Ray, Vector3 } from "three";
import { mix } from "../game/easing";
import { ahead, distance, type Place2D } from "../game/place/ground";
import { clearance, FENCE, MAT, MEADOW } from "./meadow";

const THROW = { height: 1.25, nearest: 4, furthest: 6.5, spread: 0.9, tries: 12 };
/** In metres from obstacles: the room that a hand needs, and that a toy's flight does. */
const ROOM = { hand: 0.3, landing: 1.5 };
const RAY = { step: 0.05, beyondFence: 3, highest: 100 };

function above({ x, z }: Place2D, metres: number): Vector3 {
  return new Vector3(x, MEADOW.height({ x, z }) + metres, z);
}

/** At the viewer, or nearer to the hero if they are outside the fence or in something. */
export function hand(eye: Vector3, hero: Vector3): Vector3 {
  const places = [1, 0.7, 0.4].map((share) => hero.clone().lerp(eye, share));
  return above(places.find((place) => clearance(place) > ROOM.hand) ?? MAT, THROW.height);
}

/** Where a ray meets the ground, or a little beyond the fence if it passes over. */
export function landing({ origin, direction }: Ray): Vector3 {
  const point = origin.clone();
  const isLeaving = () =>
    point.y > RAY.highest ||
    (distance(point, MAT) > FENCE.radius + RAY.beyondFence && point.dot(direction) > 0);
  while (point.y > MEADOW.height(point) && !isLeaving()) point.addScaledVector(direction, RAY.step);
  return above(point, 0);
}

/** An open place, roughly along `yaw` from the mat. */
export function somewhere(yaw: number, random: () => number): Vector3 {
  const places = Array.from({ length: THROW.tries }, () =>
    ahead(
      MAT,
      yaw + THROW.spread * (2 * random() - 1),
      mix(THROW.nearest, THROW.furthest, random()),
    ),
  );
  return above(places.find((place) => clearance(place) > ROOM.landing) ?? places[0], 0);
}
