"""An EPUB's pictures, in the order of its spine."""

import posixpath
import re
from functools import partial
from html import unescape
from urllib.parse import unquote

from inkwalk.arrays import Rgb
from inkwalk.comic.files.archives import Member
from inkwalk.comic.files.contents import Contents, damaged, encrypted
from inkwalk.comic.files.pictures import MAX_TEXT_BYTES, decode_member, picture_contents, read_xml
from inkwalk.errors import InkwalkError
from inkwalk.schema import Direction

CONTAINER = "META-INF/container.xml"
ENCRYPTION = "META-INF/encryption.xml"
FONT_SCRAMBLING = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")
DIRECTIONS: dict[str | None, Direction] = {"ltr": "ltr", "rtl": "rtl"}
# Pages are HTML or SVG, and too often not well formed to parse as XML.
PICTURE_LINK = re.compile(
    r"""<(?:\w+:)?(?:img|image)\b[^<>]*?[\s:](?:src|href)\s*=\s*(?:"([^"]+)"|'([^']+)')"""
    r"""|background(?:-image)?\s*:\s*url\(["']?([^"')]+)""",
    re.IGNORECASE,
)


def is_epub(members: list[Member]) -> bool:
    return any(member.path == CONTAINER for member in members)


def epub_contents(members: list[Member], name: str) -> Contents:
    files = {member.path: member for member in members}
    _check_unlocked(files, name)
    root = read_xml(files[CONTAINER], name).find(".//{*}rootfile")
    home = "" if root is None else root.get("full-path", "")
    package = read_xml(files.get(home), name)
    spine = package.find("{*}spine")
    if spine is None:
        raise damaged(name)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    paths: list[str] = []
    for reference in dict.fromkeys(entry.get("idref") for entry in spine):
        if (item := items.get(reference)) is not None:
            path = _resolve(home, item.get("href", ""))
            is_document = item.get("media-type", "").endswith(("xml", "html"))
            paths += _pictures_in(path, files) if is_document else [path]
    pages = [partial(_decode, files.get(path)) for path in dict.fromkeys(paths)]
    return Contents(
        [*pages] or picture_contents(members, name).pages,
        package.findtext("{*}metadata//{*}title", ""),
        DIRECTIONS.get(spine.get("page-progression-direction")),
    )


def _check_unlocked(files: dict[str, Member], name: str) -> None:
    if ENCRYPTION in files:
        methods = read_xml(files[ENCRYPTION], name).iterfind(".//{*}EncryptionMethod")
        if any(method.get("Algorithm") not in FONT_SCRAMBLING for method in methods):
            raise encrypted(name)


def _pictures_in(path: str, files: dict[str, Member]) -> list[str]:
    """A document that cannot be read stands for its own page, which is then reported."""
    try:
        text = files[path].read(path, MAX_TEXT_BYTES).decode(errors="replace")
    except (KeyError, InkwalkError):
        return [path]
    links = ("".join(groups) for groups in PICTURE_LINK.findall(text))
    return [_resolve(path, unescape(link)) for link in links if ":" not in link]


def _resolve(document: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(document), unquote(link)))


def _decode(member: Member | None, name: str, side: int | None) -> Rgb:
    if member is None:
        raise InkwalkError(f"{name} is missing from the book. Download it again.")
    return decode_member(member, name, side)
