"""A bot that plays any quest with real key and mouse input.

The page must be open with `?stepped`: nothing then moves until the bot advances time.
"""

import math

RADIANS_PER_PIXEL = 0.0024
TICK_SECONDS = 0.1
ARRIVED_METRES = 0.25
LOADING_MILLISECONDS = 180_000


def ground_distance(a, b):
    return math.hypot(a[0] - b[0], a[2] - b[2])


class Driver:
    def __init__(self, page):
        self.page = page
        self.mouse = None

    @property
    def state(self):
        return self.page.evaluate("inkwalk.state()")

    def advance(self, seconds):
        self.page.evaluate("seconds => inkwalk.advance(seconds)", seconds)

    def draw(self):
        self.page.evaluate("inkwalk.draw()")

    def wait_until(self, holds, seconds=30):
        """Advances time until `holds(state)`, and returns that state."""
        for _ in range(round(seconds / (2 * TICK_SECONDS))):
            if holds(state := self.state):
                return state
            self.advance(2 * TICK_SECONDS)
        raise TimeoutError(f"Still waiting after {seconds} s of play: {self.state}")

    def wait_until_loaded(self):
        self.page.wait_for_function("window.inkwalk", timeout=LOADING_MILLISECONDS, polling=100)

    def enter(self):
        """Sits through the way in, then clicks to take the mouse."""
        self.wait_until_loaded()
        self.wait_until(lambda state: state["phase"] == "playing")
        size = self.page.viewport_size
        self.mouse = (size["width"] // 2, size["height"] // 2)
        self.page.mouse.click(*self.mouse)
        self.page.wait_for_function("document.pointerLockElement", polling=50)

    def look(self, yaw, pitch=None):
        state = self.state
        turn = math.remainder(yaw - state["reader"]["yaw"], math.tau)
        tilt = 0 if pitch is None else pitch - state["pitch"]
        x, y = self.mouse
        self.mouse = (x - round(turn / RADIANS_PER_PIXEL), y - round(tilt / RADIANS_PER_PIXEL))
        self.page.mouse.move(*self.mouse)

    def face(self, position):
        x, _, z = self.state["reader"]["position"]
        self.look(math.atan2(position[0] - x, position[2] - z))

    def hold(self, key, seconds):
        self.page.keyboard.down(key)
        self.advance(seconds)
        self.page.keyboard.up(key)

    def order(self, name):
        """Presses the key that the menu shows for an order."""
        button = self.page.get_by_role("toolbar").get_by_role("button", name=name).last
        self.page.keyboard.press(button.locator("kbd").text_content())

    def walk_to(self, position, until=lambda state: False):
        """Walks by the hero's map until it is at `position`, or `until(state)` holds."""
        for _ in range(300):
            state = self.state
            here = state["reader"]["position"]
            route = self.page.evaluate("to => inkwalk.route(to)", list(position))
            waypoints = [(point["x"], 0, point["z"]) for point in route]
            ahead = [p for p in waypoints if ground_distance(here, p) > ARRIVED_METRES]
            if until(state) or not ahead:
                return
            self.face(ahead[0])
            self.hold("w", min(0.5, max(TICK_SECONDS, ground_distance(here, ahead[0]) / 4)))
        raise TimeoutError(f"Could not walk to {position}: {self.state}")

    def approach(self):
        """Walks into reach of the step at the marker, and returns the offer of that step."""
        state = self.state
        offer = min(state["offers"], key=lambda offer: offer["spot"] != state["marker"])

        def in_reach(state):
            return any(o["inReach"] and o["edge"] == offer["edge"] for o in state["offers"])

        self.walk_to(offer["spot"]["stand"], until=in_reach)
        self.face(offer["spot"]["position"])
        return offer

    def take_step(self):
        before = self.state["state"]
        offer = self.approach()
        self.page.keyboard.press("e" if offer["edge"]["actor"] == "reader" else "1")
        self.wait_until(lambda state: state["state"] != before)

    def finish_quest(self):
        for _ in range(50):
            if self.state["finished"]:
                return
            self.take_step()
        raise TimeoutError(f"The quest does not end: {self.state}")

    def leave(self):
        """Goes back to the page, and returns the last state."""
        state = self.state
        self.page.keyboard.press("Enter" if state["finished"] else "b")
        self.advance(5)
        self.page.wait_for_function("!window.inkwalk", polling=50)
        return state
