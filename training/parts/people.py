"""Random dressed people, from toddlers to stick figures."""

import numpy as np

from inkwalk.arrays import Array
from inkwalk.hero.bodies.body import Body, Pose, Shape, body_model
from training.parts.drawing import INK, PAPER, Example, Look, finish, flat_colour
from training.parts.puppet import Dice, Puppet, Surface


def draw_person(dice: Dice, close_up: bool) -> Example:
    body = body_model("biped")
    posture = dice.pick(stand=0.68, sit=0.2, crouch=0.12)
    stick = dice.chance(0.08)
    yaw = dice.near(np.pi, 0.6) if dice.chance(0.13) else dice.near(0, 0.75)
    shape, pose = _shape(dice, body, stick), random_pose(dice, body, posture, stick)
    skirted = dice.chance(0.35) and not stick
    puppet = Puppet(body, shape, pose, yaw, dice, ("skull",) if skirted else ("skull", "skirt"))
    jaw = _add_head(dice, puppet)
    _add_hair(dice, puppet)
    _add_belongings(dice, puppet)
    eye = np.array([dice(0.3, 0.46), dice(-0.2, 0.1), 0])
    eye[2] = 0.95 * np.sqrt(1 - eye @ eye)
    puppet.landmarks["eye"] = puppet.from_head([eye, eye * [-1, 1, 1]])

    surface = puppet.photograph(*_window(dice, puppet, close_up))
    look = Look(
        palette="line" if stick else dice.pick(colour=0.5, grey=0.22, line=0.28),
        line_width=dice(0.6, 1.5) * (1 + close_up) if stick or dice.chance(0.92) else 0,
        shading=dice.pick(flat=0.35, cel=0.3, hatched=0.17, smooth=0.18),
    )
    skin = _skin(dice, look)
    paint = _dress(dice, look, puppet, surface, skin, skirted)
    draw_face(dice, puppet, surface, paint, eye, jaw)
    if stick and dice.chance(0.5):
        paint[~surface.on("face", "nose")] = INK
    return finish(dice, look, puppet, surface, paint, posture)


def _shape(dice: Dice, body: Body, stick: bool) -> Shape:
    head = dice(-0.15, 0.55) if dice.chance(0.75) else dice(0.55, 1.2)
    shape = dice.rng.normal(0, 0.75 * body.shape_spread)
    shape[body.shape_names.index("head")] = head
    shape += body.shape(leg=-0.5 * max(0, head - 0.3), neck_length=-0.2, skirt_length=0.15)
    if stick:
        thin = dice(-2.2, 0)
        shape += body.shape(limb_width=-1.3, neck_length=0.5, girth=thin, head=0.2)
    return shape


def random_pose(dice: Dice, body: Body, posture: str, stick: bool) -> Pose:
    pose = body.posture(posture) + dice.rng.normal(0, 0.65 * body.freedom)
    at = body.joint_names.index
    stride = dice.near(0, 0.45) * dice.chance(0.35)
    for side, sign in (("left", 1), ("right", -1)):
        raised = dice.chance(0.7 if stick else 0.22)
        pose[at(f"{side}UpperArm"), 2] = sign * (dice(0.7, 2.4) if raised else dice(0.02, 0.4))
        bend = dice(0, 0.5) if dice.chance(0.55) else dice(0.6, 2.3)
        pose[at(f"{side}LowerArm"), :2] = -bend, -sign * dice(-0.3, 1.3)
        pose[at(f"{side}LowerLeg"), 0] = abs(pose[at(f"{side}LowerLeg"), 0])
        pose[at(f"{side}Foot"), 1] = sign * dice(0, 1.2)
        if posture == "stand":
            pose[at(f"{side}UpperLeg"), ::2] = sign * stride, sign * dice(-0.04, 0.25)
    return pose


def _add_head(dice: Dice, puppet: Puppet) -> float:
    """Skull, jaw, nose and ears. Returns how far the jaw drops."""
    jaw, width = dice(0.25, 0.62), dice(0.52, 0.85)
    nose = dice(0.05, 0.13) if dice.chance(0.7) else dice(0.15, 0.3)
    skull = ((0, 0.05, 0), (0.92, 1, 0.98))
    puppet.add_to_head("face", "face", skull, ((0, -jaw, 0.25), (width, 0.66, 0.65)))
    nose_size = np.array([0.9, 1.1, 1.3]) * nose
    puppet.add_to_head("nose", "face", ((0, -0.33, 0.92 + nose * 0.3), nose_size))
    for sign in (1, -1):
        puppet.add_to_head("nose", "face", ((0.92 * sign, -0.15, -0.05), (0.1, 0.22, 0.13)))
    puppet.landmarks["nose"] = puppet.from_head([[0, -0.33, 0.94 + nose]])
    puppet.landmarks["chin"] = puppet.from_head([[0, -jaw - 0.56, 0.55]])
    return jaw


def _add_hair(dice: Dice, puppet: Puppet) -> None:
    def hair(*knots: tuple[object, object]) -> None:
        puppet.add_to_head("hair", "hair", *knots)

    style = dice.pick(short=28, spiky=12, bob=17, long=12, ponytail=13, bunches=7, bald=11)
    if style != "bald":
        volume = dice(0, 0.2)
        hair(((0, 0.22 + volume / 2, -0.16 - volume), np.array([0.98, 0.95, 1]) + volume))
        for _ in range(int(dice(0, 16))):
            angle = dice(-1.3, 1.3)
            out = np.array([np.sin(angle), 0, np.cos(angle)])
            hair((0.6 * out + [0, 0.75, 0], 0.32), (out + np.array([0, dice(0.15, 0.6), 0]), 0.06))
    if style == "spiky":
        for out in dice.rng.normal([0, 0.7, -0.3], 0.6, (24, 3)):
            hair((out / np.linalg.norm(out) * 0.9, 0.3), (out / np.linalg.norm(out) * 1.55, 0.04))
    if style in ("bob", "long"):
        drop = -0.45 if style == "bob" else -dice(1, 2.2)
        hair(((0, 0, -0.25), (1.1, 0.9, 0.9)), ((0, drop, -0.35), (1.05, 0.6, 0.7)))
    if style == "ponytail":
        tip = (dice(-1, 1), -dice(0.8, 1.5), -dice(1.4, 2.2))
        hair(((0, 0.4, -1.1), 0.25), ((0, -0.1, -1.5), 0.45), (tip, 0.1))
    if style == "bunches":
        width, drop = dice(0.12, 0.35), dice(0, 1.2)
        for x in (1, -1):
            root, tip = (0.8 * x, 0.7, -0.2), (1.7 * x, -drop, -0.2)
            hair((root, width * 0.7), ((1.3 * x, 0.7, -0.2), width), (tip, 0.08))


def _add_belongings(dice: Dice, puppet: Puppet) -> None:
    if dice.chance(0.27):
        width, brim = dice(0.75, 1.05), dice(1.0, 1.8)
        top = (width * dice(0.5, 1.1), dice(0.08, 0.5), width * dice(0.4, 1.1))
        crown = ((0, 0.7, 0), (width * 1.05, 0.25, width * 1.05)), ((0, dice(1, 2), 0), top)
        puppet.add_to_head("hat", "hat", *crown)
        puppet.add_to_head("hat", "hat", ((0, 0.6, dice(0, 0.3)), (brim * 0.9, 0.1, brim)))
    if dice.chance(0.22):
        hand, along = dice.rng.choice(puppet.landmarks["hand"]), dice.rng.normal(0, [1, 1.5, 0.2])
        steps = np.linspace(-dice(0, 0.5), dice(0.2, 0.7), 90)[:, None]
        pole = hand + steps * along / np.linalg.norm(along)
        puppet.add("prop", "prop", pole, np.full(3, dice(0.01, 0.028)), np.eye(3))
        if dice.chance(0.5):
            puppet.add("prop", "prop", pole[-1:], dice.rng.uniform(0.06, 0.16, 3), np.eye(3))
    if dice.chance(0.1):
        corner = np.array([dice(-0.45, 0.15), dice(-0.8, -0.3), dice(-0.4, 0.5)])
        lattice = np.indices((12, 12, 1)).reshape(3, -1).T * dice.rng.uniform(0.015, 0.04, 3)
        puppet.add("prop", "prop", corner + lattice, np.full(3, 0.035), np.eye(3))


def _window(dice: Dice, puppet: Puppet, close_up: bool) -> tuple[Array, Array]:
    head, radius = puppet.head_centre[:2], puppet.head_radius
    if close_up:
        centre, reach = head + dice.rng.normal(0, 0.2 * radius, 2), radius * dice(1.7, 2.7)
        return centre - reach, centre + reach
    framing = dice.pick(whole=0.7, waist=0.17, bust=0.13)
    bottom = {"whole": -9, "waist": dice(-0.5, 0.15), "bust": head[1] - radius - dice(0.12, 0.35)}
    return np.array([-9, bottom[framing]]), np.array([9, 9])


def _skin(dice: Dice, look: Look) -> Array:
    if look.palette != "colour":
        return PAPER * (1 if dice.chance(0.8) else dice(0.6, 1))
    if dice.chance(0.15):
        return flat_colour(dice, look)
    return np.array([245, 200, 170]) * dice(0.5, 1.04)


def _dress(
    dice: Dice, look: Look, puppet: Puppet, surface: Surface, skin: Array, skirted: bool
) -> Array:
    """Flat colours for the surface. Also relabels the trunk below the belt."""
    hips, chest = (puppet.in_joint(joint, surface.points) for joint in ("hips", "chest"))
    paint = np.tile(skin, (len(hips), 1))

    def cloth(light_share: float) -> Array:
        colours = np.tile(flat_colour(dice, look, light_share) + dice(-1, 1), (len(hips), 1))
        if dice.chance(0.15):
            stripes = hips[:, :2] / dice(0.025, 0.07) % 1 < 0.3
            colours[stripes[:, dice.rng.permutation(2)[: 1 + dice.chance(0.3)]].any(1)] *= 0.3
        return colours

    def wear(where: Array, colours: Array) -> None:
        paint[where] = colours[where]

    top = cloth(0.6)
    trousers = top if dice.chance(0.25) else cloth(0.45)
    skirt = top if dice.chance(0.65) else cloth(0.6)
    trunk = surface.on("chest", "belly", "pelvis")
    below_belt = trunk & (hips[:, 1] < dice(-0.08, 0.12))
    sleeves = dice.pick(long=0.72, short=0.2, none=0.08)
    covered = {"long": ("upper_arm", "forearm"), "short": ("upper_arm",), "none": ()}[sleeves]
    wear(trunk, top)
    wear(surface.on(*covered), top if dice.chance(0.85) else cloth(0.5))
    wear(surface.on("thigh", "shin") if dice.chance(0.75) else surface.on("thigh"), trousers)
    wear(below_belt | surface.on("skirt"), skirt if skirted else trousers)
    lower_part = puppet.body.parts.index("skirt" if skirted else "leg")
    surface.parts[below_belt & (hips[:, 1] < 0)] = lower_part

    front, off_centre = trunk & ~below_belt & (chest[:, 2] > 0), np.abs(chest[:, 0])
    vee = np.maximum(0, chest[:, 1] - dice(-0.05, 0.15)) * 0.4 + dice(-0.04, 0.05)
    if dice.chance(0.4):
        paint[front & (off_centre < vee + 0.035)] += 1  # Lapels show only as a line.
    wear(front & (off_centre < vee), cloth(0.8))
    if dice.chance(0.2):
        wear(front & (off_centre < 0.018), cloth(0.2))
    elif dice.chance(0.4):
        paint[front & (np.hypot(off_centre, chest[:, 1] % 0.09 - 0.045) < 0.008)] = INK
    for name, light_share in (("foot", 0.4), ("hat", 0.3), ("prop", 0.6)):
        wear(surface.on(name), cloth(light_share))

    head = puppet.in_head(surface.points)
    hair = surface.on("hair")
    paint[hair] = flat_colour(dice, look, 0.4) + 2
    strands = np.sin(np.arctan2(head[:, 0], head[:, 2]) * dice(12, 30) + 3 * np.sin(head[:, 1] * 3))
    paint[hair & (strands > dice(0.7, 1.2))] *= 0.7
    return paint


def draw_face(
    dice: Dice, puppet: Puppet, surface: Surface, paint: Array, eye: Array, jaw: float
) -> None:
    x, y, z = puppet.in_head(surface.points).T
    face = surface.on("face") & (z > 0.15)
    across, above = np.abs(x) - eye[0], y - eye[1]
    width = dice(0.07, 0.24)
    height = width * dice(0.35, 1.4)
    in_eye = np.hypot(across / width, above / height)
    style = dice.pick(dot=0.25, open=0.65, shut=0.1)
    if style == "open":
        paint[face & (in_eye < 1)] = PAPER + 3
        iris = np.hypot(
            (across + np.sign(x) * dice(-0.3, 0.3) * width) / width * 1.2, above / width
        )
        paint[face & (in_eye < 1) & (iris < dice(0.3, 0.8))] = INK + dice(0, 80)
    lid = (np.abs(in_eye - 1) < 0.2) & (above > 0)
    paint[face & (in_eye < 0.65 if style == "dot" else lid)] = INK
    if dice.chance(0.7):
        brow = above - height - dice(0.06, 0.16) + across**2 * 2 - across * dice(-0.3, 0.4)
        paint[face & (np.abs(across) < 0.2) & (np.abs(brow) < dice(0.015, 0.045))] = INK
    if dice.chance(0.12):
        paint[face & (np.abs(np.hypot(across, above) - 0.28) < 0.02)] = INK
    lips = y + 0.38 + jaw * 0.7 - dice(-0.8, 2) * x**2
    gape = 0.025 if dice.chance(0.65) else dice(0.06, 0.16)
    paint[face & (np.hypot(x / dice(0.12, 0.42), lips / gape) < 1)] = INK + dice(0, 60)
    if dice.chance(0.1):
        paint[face & (np.hypot(x / 0.42, (lips - 0.14) / 0.08) < 1)] = INK + dice(0, 200)
