"""The joints that actions move, by name, and which hangs from which."""

from collections.abc import Iterator, Mapping, Sequence

from inkwalk.rig import skeleton as names
from inkwalk.rig.skeleton import SIDES
from inkwalk.schema import BodyKind

OUTWARD = {"left": 1.0, "right": -1.0}
"""Along X."""

BACK: dict[str, tuple[str, ...]] = {
    "quadruped": ("spine", "spine_2", "chest"),
    "biped": ("spine", "chest", "upperChest"),
}
NECK = ("neck", "neck_2")
TAIL = tuple(f"tail_{number}" for number in range(1, 7))
EARS = {side: (f"{side}_ear", f"{side}_ear_tip") for side in SIDES}

LIMBS: dict[str, dict[str, Mapping[str, tuple[str, ...]]]] = {
    "quadruped": {"hind": names.QUADRUPED_HIND_LEGS, "fore": names.QUADRUPED_FORELEGS},
    "biped": {"foot": names.BIPED_LEGS, "arm": names.BIPED_ARMS},
}
"""By their names in actions: the pair on the hips, then the pair on the chest."""
BLADES = {"fore": "{}_scapula", "arm": "{}Shoulder"}
TOES = {"hind": "{}_hind_toes", "fore": "{}_front_toes", "foot": "{}Toes"}

PROPORTIONS = {
    "hind": (1.0, 0.65, 0.32, 0.08),
    "fore": (1.0, 0.62, 0.21, 0.06),
    "foot": (1.0, 0.54, 0.1),
    "arm": (1.0, 0.6, 0.25),
}
"""How much of a limb usually lies beyond each of its joints."""


def essential(body: BodyKind) -> list[str]:
    """From these, the other required joints can be made."""
    tops = [name for pair in LIMBS[body].values() for side in SIDES for name in pair[side][:2]]
    return ["hips", "chest", "head", *tops]


def required(body: BodyKind) -> list[str]:
    """Actions use the other joints where a skeleton has them."""
    limbs = [name for pair in LIMBS[body].values() for side in SIDES for name in pair[side]]
    return ["hips", "spine", "chest", "neck", "head", *limbs]


def ancestry(body: BodyKind) -> dict[str, Sequence[str]]:
    """For each joint that plays a role, those above it, from the hips down."""
    return {name: line[:place] for line in _lines(body) for place, name in enumerate(line)}


def _lines(body: BodyKind) -> Iterator[tuple[str, ...]]:
    trunk = ("hips", *BACK[body])
    head = (*trunk, *NECK, "head")
    yield (*head, "jaw")
    yield ("hips", *TAIL)
    for side in SIDES:
        yield (*head, *EARS[side])
        for above, (part, pair) in zip((("hips",), trunk), LIMBS[body].items(), strict=True):
            blade, toes = (
                [table[part].format(side)] if part in table else [] for table in (BLADES, TOES)
            )
            yield (*above, *blade, *pair[side], *toes)
