/** One channel of a clip. Straight lines between keys jolt at every key, so corners are rounded. */
import { type KeyframeTrack, Quaternion } from "three";

/** Half the width of a rounded corner: half a frame at 30 a second. */
const ROUNDING_SECONDS = 1 / 60;

export class Curve {
  private readonly times: ArrayLike<number>;
  private readonly values: number[];
  private readonly size: number;
  /** For each key and component, by how much the slope changes there. */
  private readonly bends: number[];
  private readonly rounding: number;
  private readonly result: number[];

  constructor(track: KeyframeTrack, loop: boolean) {
    const { times, values } = track;
    const [size, last] = [track.getValueSize(), times.length - 1];
    this.times = times;
    this.size = size;
    this.values = Array.from(values);
    this.result = this.values.slice(0, size);
    const slope = (key: number, part: number) =>
      (values[(key + 1) * size + part] - values[key * size + part]) / (times[key + 1] - times[key]);
    // After a whole turn, a quaternion comes back as its opposite.
    const agreement = this.result.reduce(
      (sum, first, i) => sum + first * values[last * size + i],
      0,
    );
    const side = size === 4 && agreement < 0 ? -1 : 1;
    this.bends = this.values.map((_, i) => {
      const [key, part] = [Math.floor(i / size), i % size];
      if (key > 0 && key < last) return slope(key, part) - slope(key - 1, part);
      if (last === 0) return 0;
      if (!loop) return key === 0 ? slope(0, part) : -slope(last - 1, part);
      return (key === 0 ? 1 : side) * (slope(0, part) - side * slope(last - 1, part));
    });
    const gaps = Array.from(times.slice(1), (time, key) => time - times[key]);
    this.rounding = Math.min(ROUNDING_SECONDS, ...gaps);
  }

  /** With `exactly`, it is just as the file has it. The array is reused, and needs normalising. */
  at(time: number, exactly: boolean): number[] {
    const { times, values, size, result, bends, rounding } = this;
    if (times.length === 1) return result;
    let key = 0;
    for (let after = times.length - 1; after - key > 1; ) {
      const middle = (key + after) >> 1;
      if (times[middle] <= time) key = middle;
      else after = middle;
    }
    const [since, until, at] = [time - times[key], times[key + 1] - time, key * size];
    const share = Math.min(1, Math.max(0, since / (since + until)));
    if (exactly && size === 4) {
      Quaternion.slerpFlat(result, 0, values, at, values, at + size, share);
      return result;
    }
    const first = exactly ? 0 : Math.max(0, rounding - Math.abs(since)) ** 2 / (4 * rounding);
    const second = exactly ? 0 : Math.max(0, rounding - Math.abs(until)) ** 2 / (4 * rounding);
    for (let i = 0; i < size; i++) {
      result[i] = values[at + i] + share * (values[at + size + i] - values[at + i]);
      result[i] += first * bends[at + i] + second * bends[at + size + i];
    }
    return result;
  }
}
