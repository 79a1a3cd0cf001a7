import { expect, test } from "vitest";
import { GPU_BUDGET, Resolution } from "./resolution";

function settle(resolution: Resolution, secondsPerPixel: number): number {
  for (let i = 0; i < 3000; i++) resolution.report(resolution.pixels * secondsPerPixel);
  return resolution.pixels * secondsPerPixel;
}

test("sheds pixels until frames are in budget, and wins them back", () => {
  const resolution = new Resolution(GPU_BUDGET, GPU_BUDGET.mostPixels);
  const frame = settle(resolution, 0.1 / GPU_BUDGET.mostPixels);
  expect(frame).toBeLessThanOrEqual(GPU_BUDGET.slow);
  expect(frame).toBeGreaterThanOrEqual(GPU_BUDGET.quick);
  settle(resolution, 0.01 / GPU_BUDGET.mostPixels);
  expect(resolution.pixels).toBe(GPU_BUDGET.mostPixels);
});

test("one stall costs nothing", () => {
  const resolution = new Resolution(GPU_BUDGET, GPU_BUDGET.mostPixels);
  resolution.report(20);
  for (let i = 0; i < 40; i++) resolution.report(1 / 60);
  expect(resolution.pixels).toBe(GPU_BUDGET.mostPixels);
});
