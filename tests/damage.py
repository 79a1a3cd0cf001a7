"""Seeded damage to files of any kind, blind and aware of their structure."""

import gzip
import io
import json
import re
import struct
import tomllib
import zipfile
import zlib
from functools import cache

import tomlkit
from foreign_files import glb_of, parts_of_glb

NUMBERS = [0, -1, 1, 2, 3, 255, 65_535, 10**6, 10**8, 2**31, -(2**31), 2**64, 10**400]
NUMBERS += [0.5, -0.5, 1e-9, 1e-300, 1e9, 1e38, -1e300, float("nan"), float("inf")]
STRANGERS = [True, "", "x", "a\nb", "\0", "\ud800", "x" * 5000, "{{ 7 * 7 }} {0}", [], [[]], {}]
WORDS = [struct.pack("<I", n) for n in (0, 1, 2**16 - 1, 2**24, 2**31 - 1, 2**31, 2**32 - 1)]
WORDS += [struct.pack("<f", x) for x in (float("nan"), float("inf"), -3e38, 1e17, 1e-40)]
WORDS += [struct.pack(">I", 2**15), struct.pack("<Q", 2**40), struct.pack("<d", 1e300)]
NUMBER = re.compile(rb"-?\d+(\.\d+)?(e-?\d+)?")
DEEP = "deeply nested"
BOMB_MEGABYTES = 1500
"""More than `ordeal` lets a reader take."""


def damaged(content, random, lures):
    """The content with one thing wrong, and what. `lures` name places that must not be opened."""
    for applies, damage in (
        (content.startswith(b"glTF"), _in_glb),
        (content.startswith(b"\x1f\x8b"), _in_gzip),
        (content.startswith(b"PK\3\4"), _in_zip),
        (content.startswith(b"\x89PNG"), _in_png),
        (content.startswith(b"{"), _in_json),
        (_is_toml(content), _in_toml),
        (content[:64].isascii() and b"\n" in content[:200] and b"\0" not in content[:64], _in_text),
    ):
        if applies and random.random() < 0.8:
            return damage(content, random, lures)
    return _in_bytes(content, random)


def _in_bytes(content, random):
    # Headers and indexes lie at the ends.
    near = int(random.expovariate(1 / 40))
    at = random.choice([near, -near, *random.choices(range(len(content) + 1), k=2)])
    at %= len(content) or 1
    span, word = random.randrange(1, 200), random.choice(WORDS)
    aligned = at & ~3
    what, start, end, new = random.choice(
        [
            ("cut", at, len(content), b""),
            ("bytes lost", at, at + span, b""),
            ("bytes repeated", at, at, content[at : at + span]),
            ("noise", at, at + span, random.randbytes(span)),
            ("zeros", at, at + span, bytes(span)),
            *[("a byte changed", at, at + 1, random.randbytes(1))] * 3,
            *[(word.hex(), place, place + len(word), word) for place in (at, aligned, aligned)],
            (f"many {word.hex()}", aligned, aligned + span * len(word), word * span),
        ]
    )
    return content[:start] + new + content[end:], f"{what} at {start}"


def _in_text(content, random, lures):
    lines = content[: content.find(b"\0") if b"\0" in content else None].split(b"\n")
    row = random.choice([random.randrange(len(lines)), int(random.expovariate(0.1)) % len(lines)])
    line, start = lines[row], sum(len(each) + 1 for each in lines[:row])
    word = random.choice(line.split() or [b" "])
    changes = [b"", line + b"\n" + line, b"\n".join([line[:200]] * 5000), (word + b" ") * 20_000]
    changes += [b" " * 100_000 + line, line.replace(word, random.choice(lures).encode())]
    if numbers := list(NUMBER.finditer(line)):
        found, number = random.choice(numbers), str(random.choice(NUMBERS)).encode()
        changes += [line[: found.start()] + number + line[found.end() :]] * 8
    new = random.choice(changes)
    return content[:start] + new + content[start + len(line) :], f"line {row + 1} is {new[:80]!r}"


def _in_tree(tree, random, lures, nothing):
    """Changes one value in place. Each level is as likely as any, however many values it has."""
    holder, path = tree, []
    while True:
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        path.append(key)
        old = holder[key]
        if not (isinstance(old, dict | list) and old) or random.random() < 0.12:
            break
        holder = old
    likely = []
    if isinstance(old, int | float):
        # Small indices make cycles, and references to things of the wrong kind.
        likely = [*NUMBERS, *range(8), old + 1, old - 1, -old]
    elif isinstance(old, str):
        likely = [*lures, *_texts_in(tree, random)]
    elif isinstance(old, list):
        likely = [old[:1], old[:-1], old * 2, old[::-1], [*old, 0], old[:2] * 2000]
    elif isinstance(old, dict):
        likely = [old | {"uri": lure} for lure in lures] + [dict(list(old.items())[1:])]
    is_likely = likely and random.random() < 0.7
    holder[key] = new = random.choice(likely if is_likely else [*STRANGERS, *nothing, DEEP, 7])
    if random.random() < 0.08:
        del holder[key]
        new = "missing"
    return f"{path} is {ascii(new)[:80]}"


def _texts_in(tree, random):
    texts = re.findall(r'"(\w{1,30})"', json.dumps(tree, default=str))
    return random.choices(texts, k=6) if texts else []


def _nested(text):
    return text.replace(f'"{DEEP}"', "[" * 20_000 + "]" * 20_000).encode(errors="surrogatepass")


def _in_json(content, random, lures):
    tree = json.loads(content)
    what = _in_tree(tree, random, lures, [None])
    return _nested(json.dumps(tree)), what


def _is_toml(content):
    try:
        return bool(tomllib.loads(content.decode()))
    except ValueError:
        return False


def _in_toml(content, random, lures):
    if random.random() < 0.2:
        return _in_text(content, random, lures)
    tree = tomllib.loads(content.decode())
    what = _in_tree(tree, random, lures, [])
    return _nested(tomlkit.dumps(tree)), what


def _in_glb(content, random, lures):
    text, binary = parts_of_glb(content)
    if random.random() < 0.7:
        text, what = _in_json(text, random, lures)
        return glb_of(text, binary), what
    tree = json.loads(text)
    index = random.randrange(len(tree["bufferViews"]))
    view = tree["bufferViews"][index]
    data = binary[view.get("byteOffset", 0) :][: view["byteLength"]]
    is_file = data.startswith((b"\x89PNG", b"\x1f\x8b"))
    new, what = damaged(data, random, lures) if is_file else _in_bytes(data, random)
    view.update(byteOffset=len(binary), byteLength=len(new))
    tree["buffers"][0]["byteLength"] = len(binary) + len(new)
    return glb_of(json.dumps(tree).encode(), binary + new), f"view {index}: {what}"


def _in_gzip(content, random, _):
    raw, what = _in_bytes(gzip.decompress(content), random)
    if random.random() < 0.1:
        return b"\x1f\x8b\x08" + bytes(7) + _bomb(raw), f"a bomb, after {what}"
    return gzip.compress(raw, 1), f"unpacked, {what}"


def _in_zip(content, random, lures):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {info.filename: archive.read(info) for info in archive.infolist()}
    name, result = random.choice(list(files)), io.BytesIO()
    kind = random.choice([*["damaged"] * 10, "missing", "renamed", "a link", "a bomb", "a liar"])
    data, info, what = files.pop(name), zipfile.ZipInfo(name), kind
    if kind == "damaged":
        data, what = damaged(data, random, lures)
    elif kind == "renamed":
        info.filename = what = random.choice(lures)
    elif kind == "a link":
        data, info.external_attr = random.choice(lures).encode(), 0o120777 << 16
    with zipfile.ZipFile(result, "w") as archive:
        for other, sound in files.items():
            archive.writestr(other, sound)
        if kind in ("a bomb", "a liar"):
            archive.writestr(info, _bomb(data))
            # The index is written last, from `info`.
            info.compress_type = zipfile.ZIP_DEFLATED
            info.file_size = len(data) + (kind == "a bomb") * BOMB_MEGABYTES * 2**20
        elif kind != "missing":
            archive.writestr(info, data)
    return result.getvalue(), f"{name}: {what}"


def _in_png(content, random, _):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + zlib.crc32(kind + data).to_bytes(4)

    if random.random() < 0.6:
        return _in_bytes(content, random)
    sizes = [(1, 1), (0, 5), (1, 10**5), (10**5, 64), (13_000, 13_000), (2**31 - 1, 2**31 - 1)]
    size = random.choice(sizes)
    header = chunk(b"IHDR", struct.pack(">II5B", *size, 8, 6, 0, 0, 0))
    pixels = chunk(b"IDAT", b"\x78\x9c" + _bomb(b""))
    return content[:8] + header + pixels + chunk(b"IEND", b""), f"a blank picture of {size}"


def _bomb(start):
    """Deflated: `start`, then zeros."""
    return _deflated(start) + _deflated(bytes(2**20)) * BOMB_MEGABYTES + b"\3\0"


@cache
def _deflated(data):
    deflater = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    return deflater.compress(data) + deflater.flush(zlib.Z_FULL_FLUSH)
