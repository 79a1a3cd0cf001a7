"""The clips that a story may ask for, and what a body that lacks one does instead."""

from collections.abc import Collection

from inkwalk.motion.biped import BIPED_ACTIONS
from inkwalk.motion.quadruped import QUADRUPED_ACTIONS
from inkwalk.schema import BodyKind
from inkwalk.schema.source import alternatives

CLIPS: dict[BodyKind, Collection[str]] = {"quadruped": QUADRUPED_ACTIONS, "biped": BIPED_ACTIONS}
ANY_CLIP = sorted({*QUADRUPED_ACTIONS, *BIPED_ACTIONS, "as_drawn"})
STAND_INS = {
    "trot": "run", "crawl": "walk", "play_dead": "lie_down", "chase_tail": "spin", "beg": "kneel",
    "roll_over": "spin", "sniff": "pick_up", "wag": "cheer", "play_bow": "bow",
    "shake_off": "shiver", "bark": "talk", "howl": "wave", "growl": "shake_head",
    "kneel": "sit", "cheer": "wag", "hug": "wag", "bow": "play_bow", "talk": "bark",
    "point": "sniff", "clap": "wag", "shrug": "head_tilt", "nod": "wag", "shake_head": "growl",
    "throw": "drop", "give": "drop", "open": "dig", "push": "dig",
}  # fmt: skip


def clip_for(action: str, clips: Collection[str]) -> str:
    """The first of "a | b" that is among `clips`, or else the nearest thing to one."""
    wanted = alternatives(action)
    choices = [*wanted, *(STAND_INS.get(name, name) for name in wanted)]
    return next((name for name in choices if name in clips), "idle")
