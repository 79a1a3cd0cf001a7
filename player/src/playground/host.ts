/** In the playground the hero has a mat to come back to, and otherwise stays where it is. */
import type { Vector3 } from "three";
import type { Company } from "../game/mind/company";
import type { Footing } from "../game/place/ground";
import { MAT } from "./meadow";

export function hostOf(hero: Footing, eye: Vector3): Company {
  return {
    eye,
    isOnTheMove: false,
    isWellPlaced: () => true,
    station: () => MAT,
    presentingYaw: () => hero.yaw,
  };
}
