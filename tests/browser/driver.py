"""A bot that plays any quest with real key and mouse input.

The page must be open with `?stepped`: nothing then moves until the bot advances time.
"""

import io
import json
import math

from PIL import Image

RADIANS_PER_PIXEL = 0.0024
KEY_RADIANS_PER_SECOND = {"turn": 1.9, "tilt": 1.14}
TICK_SECONDS = 0.1
ARRIVED_METRES = 0.25
LOADING_MILLISECONDS = 180_000
WAY_IN = """(tick) => {
    for (let seconds = 0; seconds < 30; seconds += tick) {
        if (inkwalk.state().phase === "playing") return seconds;
        inkwalk.advance(tick);
    }
    throw new Error("The way in does not end.");
}"""


def ground_distance(a, b):
    return math.hypot(a[0] - b[0], a[2] - b[2])


class Driver:
    def __init__(self, page, frame=None):
        self.page = page
        self.frame = frame or page
        """The part of the page that has the game in it."""
        self.seconds = 0
        """Of play so far."""
        self.mouse = None
        """Where the mouse is, once the game has it. Until then, the arrow keys look."""

    @property
    def state(self):
        return self.ask("inkwalk.state()")

    @property
    def scene(self):
        return self.ask("inkwalk.scene()")

    def ask(self, expression):
        """As JSON, which is far quicker than Playwright's own way with large objects."""
        return json.loads(self.frame.evaluate(f"JSON.stringify(({expression}))"))

    def advance(self, seconds):
        """Returns the state that it comes to."""
        self.seconds += seconds
        return self.ask(f"inkwalk.advance({seconds}), inkwalk.state()")

    def draw(self):
        self.frame.evaluate("inkwalk.draw()")

    def picture(self, hud=True):
        """One sharp frame, with or without what is lettered over it."""
        self.draw()
        style = None if hud else ".iw-hud { display: none }"
        shot = self.page.screenshot(animations="disabled", style=style)
        return Image.open(io.BytesIO(shot)).convert("RGB")

    def wait_until(self, holds, seconds=30):
        """Advances time until `holds(state)`, and returns that state."""
        state = self.state
        for _ in range(round(seconds / (2 * TICK_SECONDS))):
            if holds(state):
                return state
            state = self.advance(2 * TICK_SECONDS)
        raise TimeoutError(f"Still waiting after {seconds} s of play: {self.state}")

    def wait_until_loaded(self):
        self.frame.wait_for_function("!!window.inkwalk", timeout=LOADING_MILLISECONDS, polling=100)

    def enter(self, mouse=True):
        """Sits through the way in, then clicks to take the mouse."""
        self.wait_until_loaded()
        self.seconds += self.frame.evaluate(WAY_IN, 2 * TICK_SECONDS)
        self.advance(TICK_SECONDS)
        if not mouse:
            return
        size = self.page.viewport_size
        self.mouse = (size["width"] // 2, size["height"] // 2)
        self.page.mouse.click(*self.mouse)
        self.page.wait_for_function(
            "document.pointerLockElement", timeout=LOADING_MILLISECONDS, polling=50
        )

    def look(self, yaw, pitch=None):
        state = self.state
        turn = math.remainder(yaw - state["reader"]["yaw"], math.tau)
        tilt = 0 if pitch is None else pitch - state["pitch"]
        if self.mouse is None:
            if abs(turn) > 0.01:
                key = "ArrowLeft" if turn > 0 else "ArrowRight"
                self.hold(key, abs(turn) / KEY_RADIANS_PER_SECOND["turn"])
            if abs(tilt) > 0.01:
                key = "ArrowUp" if tilt > 0 else "ArrowDown"
                self.hold(key, abs(tilt) / KEY_RADIANS_PER_SECOND["tilt"])
            return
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

    def walk(self, seconds):
        self.hold("w", seconds)

    def order(self, name):
        """Presses the key that the menu shows for an order."""
        button = self.page.get_by_role("toolbar").get_by_role("button", name=name).last
        self.page.keyboard.press(button.locator("kbd").text_content())

    def walk_to(self, position, until=lambda state: False):
        """Walks by the hero's map until it is at `position`, or `until(state)` holds."""
        for _ in range(300):
            state, route = self.ask(f"[inkwalk.state(), inkwalk.route({json.dumps(position)})]")
            here = state["reader"]["position"]
            waypoints = [(point["x"], 0, point["z"]) for point in route]
            ahead = [p for p in waypoints if ground_distance(here, p) > ARRIVED_METRES]
            if until(state) or not ahead:
                return
            self.face(ahead[0])
            self.walk(min(0.5, max(TICK_SECONDS, ground_distance(here, ahead[0]) / 4)))
        raise TimeoutError(f"Could not walk to {position}: {self.state}")

    def offer(self, name, state=None):
        """The offer of a step, or of an obstacle by its prompt, if it is in reach."""
        offers = [offer for offer in (state or self.state)["offers"] if offer["inReach"]]
        named = (o for o in offers if name in (o.get("edge", {}).get("step"), o["prompt"]))
        return next(named, None)

    def approach(self, step=None):
        """Walks into reach of a step, by default the goal's, and returns its edge and spot."""
        before = self.state
        step = step or before["steps"][0]["edge"]["step"]

        def is_there(state):
            return state["state"] != before["state"] or self.offer(step, state)

        # An extra may move on meanwhile, or stand in the way until it is edged aside.
        for _ in range(20):
            state = self.state
            found = next((one for one in state["steps"] if one["edge"]["step"] == step), None)
            if found is None:
                return None
            self.walk_to(found["spot"]["stand"], until=is_there)
            self.face(found["spot"]["position"])
            self.advance(TICK_SECONDS)
            if is_there(self.state):
                return found
            self.walk(0.5)
        raise TimeoutError(f"Could not get within reach of {step}: {self.state}")

    def press(self, name):
        """Presses the key that is shown for a step, or for an obstacle's prompt."""
        self.page.keyboard.press(self.offer(name)["key"].lower())

    def take_step(self, step=None):
        step = step or self.state["steps"][0]["edge"]["step"]
        for _ in range(5):
            if self.has_done(step):
                return
            self.approach(step)
            if self.offer(step):
                self.press(step)
                self.wait_until(lambda state: self.has_done(step, state))
        raise TimeoutError(f"Could not do {step}: {self.state}")

    def has_done(self, step, state=None):
        deeds = (state or self.state)["deeds"]
        return any(deed["kind"] == "step" and deed["name"] == step for deed in deeds)

    def finish_quest(self):
        for _ in range(200):
            if self.state["finished"]:
                return
            self.take_step()
        raise TimeoutError(f"The quest does not end: {self.state}")

    def leave(self):
        """Goes back to the page, and returns the last state."""
        state = self.state
        self.page.keyboard.press("Enter" if state["finished"] else "b")
        self.sit_through_the_way_out()
        return state

    def sit_through_the_way_out(self):
        self.advance(8)
        self.frame.wait_for_function("!window.inkwalk", polling=50)
