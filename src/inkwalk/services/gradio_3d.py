"""AniGen, TripoSplat and TRELLIS: a cut-out figure to a rigged mesh or to splats."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from inkwalk.errors import InkwalkError
from inkwalk.rig.asset import load_asset
from inkwalk.services.gradio_session import Session, opened
from inkwalk.services.link import Bill, Link
from inkwalk.services.received import read_received
from inkwalk.splats import load_splats

BEGIN = "/start_session"
PREPARING = {"/preprocess_image", "/prepare_input_for_generation"}
"""These return the picture that the calls after them take."""
SETTINGS = {
    "seed": 0,
    "randomize_seed": False,
    "multiimages": [],
    "is_multiimage": False,
    "output_format": "ply",
}
"""By parameter. The others keep the app's own defaults."""


@dataclass(frozen=True)
class Generator:
    file: str
    """What its result is called here."""
    chains: tuple[tuple[str, ...], ...]
    """The calls that make it: in its maker's own app, and in the hosted one where that differs."""


GENERATORS = {
    "anigen": Generator(
        "rig.glb",
        (("/image_to_3d",), ("/prepare_input_for_generation", "/generate_preview", "/extract_glb")),
    ),
    "triposplat": Generator("splats.ply", (("/generate",),)),
    "trellis": Generator(
        "splats.ply",
        (
            ("/preprocess_image", "/image_to_3d", "/extract_gaussian"),
            ("/preprocess_image", "/generate_and_extract_glb", "/extract_gaussian"),
        ),
    ),
}


@dataclass(frozen=True)
class Generated:
    content: bytes
    name: str


def generate(link: Link, png: bytes) -> Generated:
    """`png` shows one figure, and is transparent around it."""
    name = GENERATORS[link.service.name].file

    def call() -> bytes:
        with opened(link) as session:
            content = _run(link, session, png, PurePosixPath(name).suffix)
        read_received(content, name, _check_rig if name.endswith(".glb") else load_splats)
        return content

    return Generated(link.once([png], Bill(["The cut-out figure"], 0, [png]), call), name)


def check(link: Link) -> str:
    with opened(link) as session:
        return f"The app answers, and offers {', '.join(_chain(link, session))}."


def _chain(link: Link, session: Session) -> tuple[str, ...]:
    for chain in GENERATORS[link.service.name].chains:
        if all(endpoint in session.endpoints for endpoint in chain):
            return chain
    raise link.error("invalid", "that address runs another app or version", "Check the address")


def _run(link: Link, session: Session, picture: bytes, suffix: str) -> bytes:
    chain, files = _chain(link, session), []
    if BEGIN in session.endpoints:
        session.call(BEGIN, picture, SETTINGS)
    for endpoint in chain:
        files = session.call(endpoint, picture, SETTINGS)
        if endpoint in PREPARING and files:
            picture = session.fetch(files[0])
    # AniGen's second GLB is only a picture of the skeleton.
    file = next((file for file in files if file.lower().endswith(suffix)), None)
    if file is None:
        raise link.error("empty", f"it made no {suffix} file")
    return session.fetch(file)


def _check_rig(path: Path) -> None:
    if load_asset(path).rig is None:
        raise InkwalkError("Its mesh has no skeleton")
