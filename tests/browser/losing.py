"""Takes a canvas's WebGL context away, as a phone does from a tab that is out of sight."""

import io

import numpy as np
from PIL import Image

LOSE = """async (canvas, comesBack) => {
    const fate = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    const told = new Promise((tell) => canvas.addEventListener("webglcontextlost", tell));
    fate.loseContext();
    await told;
    if (comesBack) setTimeout(() => fate.restoreContext());
}"""
TRIES = 300


def seen(element):
    """By its place, since a canvas may be replaced meanwhile."""
    shot = element.page.screenshot(
        clip=element.evaluate("each => each.getBoundingClientRect().toJSON()")
    )
    return np.array(Image.open(io.BytesIO(shot)).convert("RGB"), int)


def check_recovery(canvas, draw, comes_back):
    """After `draw()`, the picture is as it was, whether or not the browser restores the context."""
    draw()
    before = seen(canvas)
    canvas.evaluate(LOSE, comes_back)
    assert before.std(axis=(0, 1)).max() > 5
    for _ in range(TRIES):
        draw()
        is_live = canvas.evaluate("canvas => !canvas.getContext('webgl2').isContextLost()")
        if is_live and np.abs(seen(canvas) - before).mean() < 0.1:
            return
    raise TimeoutError("The picture did not come back.")
