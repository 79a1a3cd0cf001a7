/** Routes over the map of where one can stand. */
import type { Block, WalkMap } from "../../schema";
import { clamp, mix } from "../easing";
import { depthIn } from "./blocks";
import { distance, type Place2D } from "./ground";

const NEIGHBOURS = [-1, 0, 1]
  .flatMap((across) => [-1, 0, 1].map((down) => ({ across, down })))
  .filter(({ across, down }) => across !== 0 || down !== 0);

/** Sight lines are sampled this many times a cell, so that they hardly clip a corner. */
const SAMPLES_PER_CELL = 4;

/** Ways keep this far from a barrier, as the map keeps them from a wall. */
const MARGIN_METRES = 0.25;

export class Paths {
  private readonly width: number;
  /** The cell before each on the shortest way from the start. Searches reuse both arrays. */
  private readonly cameFrom: Int32Array;
  private readonly cost: Float64Array;
  private readonly barred = new Set<number>();

  constructor(private readonly map: WalkMap) {
    this.width = map.rows[0].length;
    this.cameFrom = new Int32Array(this.width * map.rows.length);
    this.cost = new Float64Array(this.cameFrom.length);
  }

  /** Closes the cells under these blocks, in place of the last. */
  bar(blocks: Block[]): void {
    const { origin_xz: origin, cell } = this.map;
    this.barred.clear();
    for (const block of blocks) {
      const reach = Math.hypot(block.size[0], block.size[2]) / 2 + 2 * MARGIN_METRES;
      const span = (axis: number, count: number) =>
        [-reach, reach].map((side) =>
          clamp(Math.floor((block.middle[2 * axis] + side - origin[axis]) / cell), 0, count - 1),
        );
      const [[left, right], [top, bottom]] = [span(0, this.width), span(1, this.map.rows.length)];
      for (let row = top; row <= bottom; row++) {
        for (let index = row * this.width + left; index <= row * this.width + right; index++) {
          if (depthIn(block, this.centre(index)) > -MARGIN_METRES) this.barred.add(index);
        }
      }
    }
  }

  isFree({ x, z }: Place2D): boolean {
    const { origin_xz: origin, cell } = this.map;
    return this.isFreeCell(Math.floor((x - origin[0]) / cell), Math.floor((z - origin[1]) / cell));
  }

  isClear(from: Place2D, to: Place2D): boolean {
    const samples = Math.ceil((distance(from, to) / this.map.cell) * SAMPLES_PER_CELL) + 1;
    for (let i = 0; i <= samples; i++) {
      const share = i / samples;
      if (!this.isFree({ x: mix(from.x, to.x, share), z: mix(from.z, to.z, share) })) return false;
    }
    return true;
  }

  /** Waypoints after `from`. They end as near to `to` as one can get. */
  route(from: Place2D, to: Place2D): Place2D[] {
    if (this.isClear(from, to)) return [to];
    const start = this.nearestFreeCell(from);
    if (start === undefined) return [];
    const points = this.search(start, to).map((cell) => this.centre(cell));
    if (this.isClear(points[points.length - 1], to)) points.push(to);
    return this.straighten(from, points);
  }

  private isFreeCell(column: number, row: number): boolean {
    return this.map.rows[row]?.[column] === "." && !this.barred.has(row * this.width + column);
  }

  private centre(index: number): Place2D {
    const { origin_xz: origin, cell } = this.map;
    return {
      x: origin[0] + ((index % this.width) + 0.5) * cell,
      z: origin[1] + (Math.floor(index / this.width) + 0.5) * cell,
    };
  }

  private nearestFreeCell(place: Place2D): number | undefined {
    const { origin_xz: origin, cell, rows } = this.map;
    const column = clamp(Math.floor((place.x - origin[0]) / cell), 0, this.width - 1);
    const row = clamp(Math.floor((place.z - origin[1]) / cell), 0, rows.length - 1);
    if (this.isFreeCell(column, row)) return row * this.width + column;
    let nearest: number | undefined;
    let least = Number.POSITIVE_INFINITY;
    for (let index = 0; index < this.cost.length; index++) {
      if (!this.isFreeCell(index % this.width, Math.floor(index / this.width))) continue;
      const gap = distance(place, this.centre(index));
      if (gap < least) [nearest, least] = [index, gap];
    }
    return nearest;
  }

  /** A* from `start`; where the goal is cut off, the way to the cell that comes closest. */
  private search(start: number, to: Place2D): number[] {
    const goal = this.nearestFreeCell(to) ?? start;
    const target = this.centre(goal);
    const remaining = (index: number) => distance(this.centre(index), target) / this.map.cell;
    const open = new Queue();
    this.cost.fill(Number.POSITIVE_INFINITY);
    this.cost[start] = 0;
    let best = start;
    for (let at: number | undefined = start; at !== undefined && best !== goal; at = open.pop()) {
      if (remaining(at) < remaining(best)) best = at;
      const [column, row] = [at % this.width, Math.floor(at / this.width)];
      for (const { across, down } of NEIGHBOURS) {
        const passable =
          this.isFreeCell(column + across, row + down) &&
          this.isFreeCell(column + across, row) &&
          this.isFreeCell(column, row + down);
        const next = at + down * this.width + across;
        const cost = this.cost[at] + Math.hypot(across, down);
        if (!passable || cost >= this.cost[next]) continue;
        this.cost[next] = cost;
        this.cameFrom[next] = at;
        open.push(next, cost + remaining(next));
      }
    }
    const cells = [best];
    for (let at = best; at !== start; at = this.cameFrom[at]) cells.push(this.cameFrom[at]);
    return cells.reverse();
  }

  private straighten(from: Place2D, points: Place2D[]): Place2D[] {
    const kept: Place2D[] = [];
    points.forEach((point, i) => {
      const isLast = i === points.length - 1;
      if (isLast || !this.isClear(kept.at(-1) ?? from, points[i + 1])) kept.push(point);
    });
    return kept;
  }
}

/** A binary heap that gives back the lowest priority first. */
class Queue {
  private readonly heap: { item: number; priority: number }[] = [];

  push(item: number, priority: number): void {
    const { heap } = this;
    let at = heap.length;
    for (; at > 0 && heap[(at - 1) >> 1].priority > priority; at = (at - 1) >> 1) {
      heap[at] = heap[(at - 1) >> 1];
    }
    heap[at] = { item, priority };
  }

  pop(): number | undefined {
    const { heap } = this;
    const first = heap.at(0);
    const last = heap.pop();
    if (last === undefined || heap.length === 0) return first?.item;
    let at = 0;
    for (let child = 1; child < heap.length; child = 2 * at + 1) {
      if (child + 1 < heap.length && heap[child + 1].priority < heap[child].priority) child++;
      if (heap[child].priority >= last.priority) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = last;
    return first?.item;
  }
}
