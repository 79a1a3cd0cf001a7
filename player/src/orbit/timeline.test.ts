import { expect, test } from "vitest";
import { Timeline } from "./timeline";

const DURATIONS = new Map([
  ["wave", 2],
  ["pose", 0],
]);

test("the first clip plays, and repeats", () => {
  const timeline = new Timeline(DURATIONS, false);
  timeline.advance(4.5);
  expect([timeline.clip, timeline.seconds]).toEqual(["wave", 0.5]);
});

test("scrubbing stays within the clip and holds the pose until play is pressed", () => {
  const timeline = new Timeline(DURATIONS, false);
  timeline.scrub(7);
  timeline.advance(1);
  expect(timeline.seconds).toBe(2);
  timeline.toggle();
  timeline.advance(0.25);
  expect(timeline.seconds).toBe(0.25);
});

test.each(["pose", null])("time stands still in %s, and runs again in the next clip", (still) => {
  const timeline = new Timeline(DURATIONS, false);
  timeline.advance(1);
  timeline.choose(still);
  timeline.advance(1);
  expect([timeline.isPlaying, timeline.seconds]).toEqual([false, 0]);
  timeline.choose("wave");
  expect(timeline.isPlaying).toBe(true);
});
