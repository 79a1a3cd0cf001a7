import { expect, test } from "vitest";
import { forFingers } from "./wording";

test.each([
  ["Press E to open the door.", "Tap the yellow button to open the door."],
  ["Stand there, then hold down the F key and ask.", "Stand there, then hold Speak and ask."],
  ["Use WASD to walk, and hold Shift.", "Use the stick to walk, and push the stick further."],
])("%s names a gesture", (text, reworded) => {
  expect(forFingers(text)).toBe(reworded);
});

test.each(["Hold 2 eggs.", "Press the key into the clay.", "Hit Bruno!", "Press J."])(
  "%s is left alone",
  (text) => expect(forFingers(text)).toBe(text),
);
