/** Ways to change a value without a jump in it or in its speed. */
import { ease } from "../easing";

export interface Fade<Item> {
  item: Item;
  /** How far it covers all that came before it. */
  cover: number;
  /** Its share of the result. The shares sum to one. */
  weight: number;
  progress: number;
  seconds: number;
}

/**
 * Each new item fades in, with the quintic ease, over all the earlier ones, whose own fades run
 * on beneath it. So an interruption at any moment is as smooth as the items are.
 */
export class Fades<Item> {
  /** The earliest first. */
  layers: Fade<Item>[] = [];

  constructor(first: Item) {
    this.cut(first);
  }

  get top(): Item {
    return this.layers[this.layers.length - 1].item;
  }

  get isFading(): boolean {
    return this.layers.length > 1;
  }

  cut(item: Item): void {
    this.layers = [{ item, cover: 1, weight: 1, progress: 1, seconds: 1 }];
  }

  /** Does nothing if `item` is the latest already. */
  to(item: Item, seconds: number): void {
    if (item !== this.top) this.layers.push({ item, cover: 0, weight: 0, progress: 0, seconds });
  }

  advance(seconds: number): void {
    let left = 1;
    for (let i = this.layers.length - 1; i >= 0; i--) {
      const layer = this.layers[i];
      layer.progress += seconds / layer.seconds;
      layer.cover = ease(layer.progress);
      layer.weight = left * layer.cover;
      left -= layer.weight;
      if (layer.progress < 1) continue;
      this.layers.splice(0, i);
      return;
    }
  }

  /** The weighted sum of a figure of each item. */
  sum(figure: (item: Item) => number): number {
    let total = 0;
    for (const { item, weight } of this.layers) total += weight * figure(item);
    return total;
  }
}

/** Follows a goal that may jump, critically damped. */
export class Spring {
  value = 0;
  private speed = 0;

  constructor(private readonly timeConstant: number) {}

  follow(goal: number, seconds: number): number {
    const [gap, decay] = [this.value - goal, Math.exp(-seconds / this.timeConstant)];
    const drift = this.speed + gap / this.timeConstant;
    this.value = goal + (gap + drift * seconds) * decay;
    this.speed = (this.speed - (drift * seconds) / this.timeConstant) * decay;
    return this.value;
  }
}

/** `value` where it is small, and never more than `limit`. */
export function softLimit(value: number, limit: number): number {
  return value / (1 + (value / limit) ** 4) ** 0.25;
}
