"""Splat files as other programs write them, built from the formats' descriptions."""

import gzip
import io
import json
import struct
import zipfile

import numpy as np
import zstandard
from PIL import Image

from inkwalk.splats.rotations import scales_and_quats

C0 = 0.28209479177387814
PLY_TYPES = {"f4": "float", "f8": "double", "u1": "uchar", "u4": "uint"}


def ply_columns(splats):
    """The properties of a trainer's PLY, for splats already in its frame."""
    scales, quats = scales_and_quats(splats.axes)
    rest = splats.harmonics.transpose(0, 2, 1).reshape(len(splats), -1)
    columns = dict(zip("xyz", splats.means.T.copy(), strict=True))
    tables = {"f_dc": (splats.colours - 0.5) / C0, "f_rest": rest, "scale": np.log(scales)}
    for name, table in (tables | {"rot": 3 * quats}).items():
        columns |= {f"{name}_{index}": column for index, column in enumerate(table.T)}
    return columns | {"opacity": np.log(splats.opacities / (1 - splats.opacities))}


def ply_file(elements, encoding="binary_little_endian", newline="\n"):
    lines, body = ["ply", f"format {encoding} 1.0", "comment Some other trainer"], b""
    order = ">" if "big" in encoding else "<"
    for name, columns in elements.items():
        kinds = {key: column.dtype.str[1:] for key, column in columns.items()}
        rows = np.rec.fromarrays(list(columns.values()), [(k, order + t) for k, t in kinds.items()])
        lines.append(f"element {name} {len(rows)}")
        lines += [f"property {PLY_TYPES[kind]} {key}" for key, kind in kinds.items()]
        if encoding == "ascii":
            body += "".join(" ".join(map(str, row)) + newline for row in rows.tolist()).encode()
        else:
            body += rows.tobytes()
    return newline.join([*lines, "end_header", ""]).encode() + body


def smallest_three(quats):
    """The index of each largest component, and the others from 0 to 1."""
    largest = np.abs(quats).argmax(axis=1)
    others = [np.delete(q * np.sign(q[i]), i) for q, i in zip(quats, largest, strict=True)]
    return largest, np.array(others) / np.sqrt(2) + 0.5


def compressed_ply(splats):
    scales, quats = scales_and_quats(splats.axes)
    chunk, vertex = {}, {}

    def shares(values, names):
        starts = np.arange(0, len(values), 256)
        low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
        for index, name in enumerate(names):
            chunk.update({f"min_{name}": low[:, index], f"max_{name}": high[:, index]})
        owner = np.arange(len(values)) // 256
        return (values - low[owner]) / (high - low)[owner]

    def pack(fields, widths, word=0):
        for field, width in zip(fields.T, widths, strict=True):
            word = word << width | np.rint(field * (2**width - 1)).astype(np.int64)
        return word.astype(np.uint32)

    largest, others = smallest_three(quats)
    rgba = np.column_stack([shares(splats.colours, "rgb"), splats.opacities])
    vertex["packed_position"] = pack(shares(splats.means, "xyz"), (11, 10, 11))
    vertex["packed_rotation"] = pack(others, (10, 10, 10), largest)
    log_scales = shares(np.log(scales), ["scale_x", "scale_y", "scale_z"])
    vertex["packed_scale"] = pack(log_scales, (11, 10, 11))
    vertex["packed_color"] = pack(rgba, (8, 8, 8, 8))
    harmonics = {
        name: ((column / 8 + 0.5) * 256).astype(np.uint8)
        for name, column in ply_columns(splats).items()
        if name.startswith("f_rest")
    }
    return ply_file({"chunk": chunk, "vertex": vertex, "sh": harmonics})


def spz_4(version_3, coefficients):
    """The same splats in the newer container."""
    raw = gzip.decompress(version_3)
    (count,) = struct.unpack_from("<I", raw, 8)
    body = io.BytesIO(raw[16:])
    sections = [body.read(count * width) for width in (9, 1, 3, 3, 4, 3 * coefficients) if width]
    streams = [zstandard.compress(section) for section in sections]
    header = b"NGSP\4\0\0\0" + raw[8:15] + struct.pack("<BI12x", len(streams), 32)
    table = [struct.pack("<QQ", len(a), len(b)) for a, b in zip(streams, sections, strict=True)]
    return b"".join([header, *table, *streams])


def sog_files(splats, **changes):
    """By name. Each splat has a palette entry of its own."""
    files = {}
    count, coefficients = splats.harmonics.shape[:2]

    def picture(name, pixels, width=16):
        padded = np.full((-(-len(pixels) // width) * width, 4), 255, np.uint8)
        padded[: len(pixels), : pixels.shape[1]] = np.rint(pixels)
        file = io.BytesIO()
        Image.fromarray(padded.reshape(-1, width, 4)).save(file, "WEBP", lossless=True, exact=True)
        files[f"{name}.webp"] = file.getvalue()
        return f"{name}.webp"

    def coded(values):
        codebook = np.linspace(values.min(), values.max(), 256).tolist()
        return {"codebook": codebook}, (values - values.min()) / np.ptp(values) * 255

    scales, quats = scales_and_quats(splats.axes)
    logs = np.sign(splats.means) * np.log1p(np.abs(splats.means))
    levels = np.rint((logs - logs.min(axis=0)) / np.ptp(logs, axis=0) * 65535)
    largest, others = smallest_three(quats)
    sizes, size_codes = coded(np.log(scales))
    base, base_codes = coded((splats.colours - 0.5) / C0)
    rest, rest_codes = coded(splats.harmonics.reshape(-1, 3))
    labels = np.column_stack([np.arange(count) % 256, np.arange(count) // 256])
    palette = [picture("centroids", rest_codes, 64 * coefficients), picture("labels", labels)]
    meta = {
        "version": 2,
        "count": count,
        "means": {
            "mins": logs.min(axis=0).tolist(),
            "maxs": logs.max(axis=0).tolist(),
            "files": [picture("low", levels % 256), picture("high", levels // 256)],
        },
        "scales": sizes | {"files": [picture("scales", size_codes)]},
        "quats": {"files": [picture("quats", np.column_stack([others * 255, 252 + largest]))]},
        "sh0": base
        | {"files": [picture("sh0", np.column_stack([base_codes, splats.opacities * 255]))]},
        "shN": rest
        | {"count": count, "bands": (3, 8, 15).index(coefficients) + 1, "files": palette},
    }
    return files | {"meta.json": json.dumps(meta | changes).encode()}


def zipped(files, folder=""):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(folder + name, data)
    return content.getvalue()


def parts_of_glb(content):
    """Its JSON and its binary chunk."""
    (length,) = struct.unpack_from("<I", content, 12)
    return content[20 : 20 + length], content[28 + length :]


def glb_of(text, binary):
    chunks = b""
    for kind, data, filler in ((b"JSON", text, b" "), (b"BIN\0", binary, b"\0")):
        padded = data + filler * (-len(data) % 4)
        chunks += struct.pack("<I4s", len(padded), kind) + padded
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def edited_glb(content, edit):
    """With its JSON changed in place by `edit`."""
    text, binary = parts_of_glb(content)
    document = json.loads(text)
    edit(document)
    return glb_of(json.dumps(document).encode(), binary)
