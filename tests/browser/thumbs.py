"""The bot of `driver.py` on a phone: all that it does is a real touch."""

import math

from browser.driver import TICK_SECONDS, Driver

UPRIGHT, SIDEWAYS = {"width": 390, "height": 844}, {"width": 844, "height": 390}
PHONE = {"viewport": UPRIGHT, "has_touch": True, "is_mobile": True}
RADIANS_PER_PIXEL = 0.006
WALKING_PIXELS = 45
SWIPE_PIXELS = 150
LEFT, RIGHT = 1, 2


class Thumbs(Driver):
    def __init__(self, page):
        super().__init__(page)
        self.session = page.context.new_cdp_session(page)
        self.down = {}

    def touch(self, thumb, x, y):
        """Puts a thumb down, or moves one that is."""
        kind = "touchMove" if thumb in self.down else "touchStart"
        self.down[thumb] = {"id": thumb, "x": x, "y": y}
        self._send(kind, *self.down.values())

    def lift(self, thumb):
        self._send("touchEnd", self.down.pop(thumb))

    def _send(self, kind, *points):
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    def tap_at(self, x, y):
        self.touch(RIGHT, x, y)
        self.lift(RIGHT)

    def tap(self, name):
        """Taps a button, whether or not the other thumb is down."""
        button = self.page.get_by_role("button", name=name).first
        button.evaluate("() => document.getAnimations().forEach((each) => each.cancel())")
        self.tap_at(*middle(button))

    def enter(self):
        super().enter(mouse=False)

    def look(self, yaw):
        pixels = -math.remainder(yaw - self.state["reader"]["yaw"], math.tau) / RADIANS_PER_PIXEL
        size = self.page.viewport_size
        x, y = size["width"] * 0.55, size["height"] * 0.4
        while abs(pixels) > 3:
            swipe = min(max(pixels, -SWIPE_PIXELS), SWIPE_PIXELS)
            self.touch(RIGHT, x, y)
            if abs(swipe) < 15:  # Or else it would be a tap.
                self.touch(RIGHT, x + 15, y)
            self.touch(RIGHT, x + swipe, y)
            self.lift(RIGHT)
            pixels -= swipe

    def push(self, across, up):
        """Leaves the left thumb on the stick."""
        x, y = middle(self.page.locator(".iw-stick"))
        if LEFT not in self.down:
            self.touch(LEFT, x, y)
        self.touch(LEFT, x + across, y - up)

    def walk(self, seconds):
        self.push(0, WALKING_PIXELS)
        self.advance(seconds)
        self.lift(LEFT)

    def order(self, name):
        self.tap("Tricks")
        self.tap(name)

    def press(self, name):
        prompt = self.offer(name)["prompt"]
        # Its button comes once the hands and the hero are free.
        button = self.page.get_by_role("button", name=prompt)
        self.wait_until(lambda _: button.count())
        self.tap(prompt)

    def leave(self):
        state = self.state
        self.advance(20 * TICK_SECONDS)
        self.tap("See the new ending" if state["finished"] else "Back to the page")
        self.sit_through_the_way_out()
        return state


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
