import { expect, test } from "vitest";
import { inTurn } from "./engines";

test("a part loads only once the one before has settled, even by failing", async () => {
  const events: string[] = [];
  const slow = inTurn(async () => {
    await new Promise((resume) => setTimeout(resume));
    events.push("slow");
    throw new Error("cut off");
  });
  const quick = inTurn(async () => events.push("quick"));
  await expect(slow).rejects.toThrow("cut off");
  await quick;
  expect(events).toEqual(["slow", "quick"]);
});
