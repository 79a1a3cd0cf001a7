"""Reading and writing splat files, sound and damaged."""

import gzip
import struct
import tracemalloc
from dataclasses import replace

import numpy as np
import pygltflib as gl
import pytest
from foreign_files import (
    compressed_ply,
    edited_glb,
    ply_columns,
    ply_file,
    sog_files,
    spz_4,
    zipped,
)
from random_splats import covariance_errors, random_splats
from scipy.spatial.transform import Rotation

from inkwalk.errors import InkwalkError
from inkwalk.pipeline.framing import bulk_of, facing
from inkwalk.splats import (
    Capture,
    concatenate,
    load_capture,
    load_splats,
    render,
    save_capture,
    save_splats,
)
from inkwalk.splats.accessors import Packer
from inkwalk.splats.axes import world_from_axes
from inkwalk.splats.glb import encode_glb
from inkwalk.splats.khr import SPLATTING, pack_splats
from inkwalk.splats.ply import encode_ply
from inkwalk.splats.spz import encode_spz
from inkwalk.splats.srgb import linear_from_srgb
from inkwalk.splats.stored import BLOCK

SPLATS = random_splats(3, coefficients=8)
Y_DOWN = SPLATS.transformed(np.diag([1.0, -1, -1, 1]))
TILT = Rotation.from_rotvec([0.3, -1, 0.5]).as_matrix()


@pytest.fixture
def load(tmp_path):
    def load_content(content, name="file.ply"):
        (tmp_path / name).write_bytes(content)
        return load_splats(tmp_path / name)

    return load_content


def assert_alike(loaded, splats, place=1e-5, level=1e-5, shape=1e-4):
    np.testing.assert_allclose(loaded.means, splats.means, atol=place)
    for part in ("colours", "opacities", "harmonics"):
        np.testing.assert_allclose(getattr(loaded, part), getattr(splats, part), atol=level)
    assert covariance_errors(splats.axes, loaded.axes).max() < shape


@pytest.mark.parametrize(
    ("name", "limits"),
    [("a.ply", ()), ("a.glb", ()), ("a.SPZ", (2e-4, 0.005, 0.08)), ("a.splat", (0, 0.002, 0.04))],
)
@pytest.mark.parametrize(("count", "coefficients"), [(1, 3), (400, 0), (2 * BLOCK + 5, 15)])
def test_files_keep_splats(tmp_path, name, limits, count, coefficients):
    splats = random_splats(3, count, coefficients)
    save_splats(splats, tmp_path / name)
    if name == "a.splat":
        splats = replace(splats, harmonics=splats.harmonics[:, :0])
    assert_alike(load_splats(tmp_path / name), splats, *limits)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_each_format_is_written_its_own_way_up(tmp_path):
    top = replace(SPLATS[:1], means=np.array([[1.0, 2, 3]]))
    written = {}
    for suffix in ("ply", "splat", "spz", "glb"):
        save_splats(top, tmp_path / f"a.{suffix}")
        written[suffix] = (tmp_path / f"a.{suffix}").read_bytes()
    assert struct.unpack_from("<3f", written["ply"].split(b"end_header\n")[1]) == (1, -2, -3)
    assert struct.unpack_from("<3f", written["splat"]) == (1, -2, -3)
    assert gzip.decompress(written["spz"])[16:25] == b"\0\x10\0\0\x20\0\0\x30\0"
    assert gl.GLTF2.load_from_bytes(written["glb"]).accessors[0].max == [1, 2, 3]


@pytest.mark.parametrize("encoding", ["binary_little_endian", "binary_big_endian", "ascii"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_ply_may_have_any_order_types_and_extra_elements(load, encoding, newline):
    columns = ply_columns(Y_DOWN) | {"label": np.ones(len(SPLATS), np.uint8)}
    columns["y"] = columns["y"].astype(np.float64)
    extra = {"focal": np.ones(2, np.float32)}
    elements = {"camera": extra, "vertex": dict(sorted(columns.items())), "light": extra}
    mark = b"\xef\xbb\xbf" if encoding == "ascii" else b""
    assert_alike(load(mark + ply_file(elements, encoding, newline)), SPLATS)


def test_lists_before_the_splats_are_stepped_over(load):
    header, body = ply_file({"vertex": ply_columns(Y_DOWN)}).split(b"end_header\n")
    header = header.replace(b"element", b"element face 2\nproperty list uchar int corners\nelement")
    faces = struct.pack("<B3iB4i", 3, 0, 1, 2, 4, 0, 1, 2, 3)
    assert_alike(load(header + b"end_header\n" + faces + body), SPLATS)


def test_infinite_logarithms_and_a_missing_third_scale_are_sound(load):
    columns = ply_columns(Y_DOWN)
    columns["opacity"][:2], columns["scale_0"][0] = (np.inf, -np.inf), -np.inf
    del columns["scale_2"]
    loaded = load(ply_file({"vertex": columns}))
    assert loaded.opacities[:2].tolist() == [1, 0]
    assert np.linalg.matrix_rank(loaded.axes[:2]).tolist() == [1, 2]


def test_compressed_ply(load):
    assert_alike(load(compressed_ply(Y_DOWN)), SPLATS, 0.005, 0.016, 0.02)


@pytest.mark.parametrize("coefficients", [0, 15])
def test_spz_4_reads_as_3_does_whatever_it_is_called(load, coefficients):
    version_3 = encode_spz(random_splats(1, coefficients=coefficients))
    assert_alike(load(spz_4(version_3, coefficients), "a.splat"), load(version_3, "a"))


def test_sog_zipped_and_loose(load, tmp_path):
    files = sog_files(Y_DOWN)
    assert_alike(load(zipped(files, "folder/"), "a.zip"), SPLATS, 3e-4, 0.003, 0.05)
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    for path in (tmp_path, tmp_path / "meta.json"):
        assert_alike(load_splats(path), load(zipped(files), "a.sog"))
    (tmp_path / "quats.webp").unlink()
    with pytest.raises(InkwalkError, match=r"no 'quats\.webp'"):
        load_splats(tmp_path)


def test_a_glb_s_nodes_place_its_quantised_primitives(load):
    small = SPLATS.transformed(np.diag([0.5, 0.5, 0.5, 1]))
    plain = replace(small[:50], harmonics=small.harmonics[:50, :0])
    parent, child = np.eye(4), np.eye(4)
    parent[:3] = np.column_stack([2 * TILT, [1, 2, 3]])
    child[:3] = np.column_stack([TILT.T * [1, 2, 3], [0, 1, 0]])
    rotation = Rotation.from_matrix(TILT.T).as_quat().tolist()
    document = gl.GLTF2(
        scenes=[gl.Scene(nodes=[0])],
        nodes=[
            gl.Node(matrix=parent.T.ravel().tolist(), children=[1]),
            gl.Node(mesh=0, rotation=rotation, scale=[1, 2, 3], translation=[0, 1, 0]),
            gl.Node(mesh=0, name="in no scene"),
        ],
    )
    packer = Packer(document)
    primitives = [pack_splats(packer, small, compact=True), pack_splats(packer, plain)]
    document.meshes = [gl.Mesh(primitives=primitives)]
    expected = concatenate([small, plain]).transformed(parent @ child)
    assert_alike(load(packer.finish(), "a.glb"), expected, shape=0.01)


def test_a_glb_in_linear_colour_comes_out_in_srgb(load):
    splats = replace(SPLATS, colours=0.4 + SPLATS.colours / 2, harmonics=SPLATS.harmonics / 20)
    slopes = (linear_from_srgb(splats.colours + 0.01) - linear_from_srgb(splats.colours)) / 0.01
    linear = replace(
        splats,
        colours=linear_from_srgb(splats.colours),
        harmonics=splats.harmonics * slopes[:, None],
    )

    def relabel(document):
        extensions = document["meshes"][0]["primitives"][0]["extensions"]
        extensions[SPLATTING]["colorSpace"] = "lin_rec709_display"

    assert_alike(load(edited_glb(encode_glb(linear), relabel)), splats, level=0.001)


@pytest.mark.parametrize(
    ("axes", "up", "front"),
    [
        ("z", (0, 0, 1), (0, -1, 0)),
        (" +X , \u2212y", (1, 0, 0), (0, -1, 0)),
        ("-y", (0, -1, 0), (0, 0, -1)),
    ],
)
def test_axes_name_what_is_up_and_what_is_in_front(axes, up, front):
    rotation = world_from_axes(axes)
    assert (rotation @ np.transpose([up, front])).T.tolist() == [[0, 1, 0], [0, 0, 1]]
    assert np.linalg.det(rotation) == pytest.approx(1)


@pytest.mark.parametrize("axes", ["", "up", "y,-y", "x,y,z"])
def test_wrong_axes_are_explained(axes):
    with pytest.raises(InkwalkError, match="--axes"):
        world_from_axes(axes)


@pytest.mark.parametrize("name", ["a.ply", "a.spz", "a.glb"])
@pytest.mark.parametrize("axes", [None, "x,-z"])
def test_the_cameras_frame_goes_through_a_file(tmp_path, name, axes):
    save_capture(Capture(SPLATS, TILT), tmp_path / name)
    loaded = load_capture(tmp_path / name, axes)
    in_source = loaded.splats.means @ loaded.world_from_source
    np.testing.assert_allclose(in_source, SPLATS.means @ TILT, atol=3e-4)


@pytest.mark.parametrize("size", [0.003, 400])
def test_spz_adapts_to_the_capture_s_size(tmp_path, size):
    splats = SPLATS.transformed(np.diag([size, size, size, 1]))
    save_splats(splats, tmp_path / "a.spz")
    np.testing.assert_allclose(load_splats(tmp_path / "a.spz").means, splats.means, atol=size / 150)


@pytest.mark.parametrize(
    ("size", "shift", "cause"), [(1e4, 0, "wide"), (1e-4, 0, "too small"), (1, 5e6, "too far")]
)
def test_spz_refuses_what_it_would_spoil(tmp_path, size, shift, cause):
    splats = replace(SPLATS, means=SPLATS.means * size + shift, axes=SPLATS.axes * size)
    with pytest.raises(InkwalkError, match=cause):
        save_splats(splats, tmp_path / "a.spz")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("x", np.nan),
        ("opacity", np.nan),
        ("scale_1", np.inf),
        ("rot_2", np.nan),
        ("f_rest_7", -np.inf),
    ],
)
def test_splats_that_are_not_finite_are_counted(load, name, value):
    columns = ply_columns(Y_DOWN)
    columns[name][[5, 17]] = value
    with pytest.raises(InkwalkError, match=r"NaN.* 2 of its 400 splats.*--drop-invalid"):
        load(ply_file({"vertex": columns}))


def whole_files():
    return {
        "a.ply": encode_ply(SPLATS),
        "text.ply": ply_file({"vertex": ply_columns(SPLATS)}, "ascii"),
        "a.compressed.ply": compressed_ply(SPLATS),
        "a.spz": encode_spz(SPLATS),
        "4.spz": spz_4(encode_spz(SPLATS), 8),
        "a.sog": zipped(sog_files(SPLATS)),
        "a.glb": encode_glb(SPLATS),
    }


def test_a_file_cut_anywhere_is_one_clear_line(load):
    for name, content in whole_files().items():
        last = len(content) - (30 if name == "text.ply" else 1)
        for kept in (0, 2, 5, 14, 30, 100, 600, len(content) // 2, last):
            with pytest.raises(InkwalkError, match=name) as raised:
                load(content[:kept], name)
            assert "\n" not in str(raised.value)


def claiming(count):
    raw = bytearray(gzip.decompress(encode_spz(SPLATS)))
    newer = bytearray(spz_4(encode_spz(SPLATS), 8))
    raw[8:12] = newer[8:12] = struct.pack("<I", count)

    def inflate(document):
        for accessor in document["accessors"]:
            accessor["count"] = count

    plys = [content for name, content in whole_files().items() if name.endswith("ply")]
    return [
        *(content.replace(b"vertex 400", b"vertex %d" % count) for content in plys),
        gzip.compress(raw),
        bytes(newer),
        zipped(sog_files(SPLATS, count=count)),
        edited_glb(encode_glb(SPLATS), inflate),
    ]


def peak_while_refused(load, content, cause):
    tracemalloc.start()
    try:
        with pytest.raises(InkwalkError, match=cause):
            load(content)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("count", [500, 4_000_000_000])
def test_a_header_that_claims_too_much_is_refused_before_allocating(load, count):
    for content in claiming(count):
        assert peak_while_refused(load, content, f"claims {count:,} ") < 10e6


def test_bombs_are_not_unpacked(load):
    zeros = bytes(80_000_000)
    header = struct.Struct("<4sIIBBBx")
    honest = gzip.compress(header.pack(b"NGSP", 3, len(zeros) // 20, 0, 12, 0) + zeros, 6)

    def repeat(document):
        document["nodes"] *= 300
        document["scenes"][0]["nodes"] = list(range(300))

    bombs = [
        (honest, "claims"),
        (spz_4(honest, 0), "claims"),
        (gzip.compress(header.pack(b"NGSP", 3, 1, 0, 12, 0) + zeros, 1), "far more"),
        (gzip.compress(zeros, 1), "not SPZ"),
        (zipped(sog_files(SPLATS) | {"quats.webp": zeros}), "far more"),
        (edited_glb(encode_glb(random_splats(0, 4000)), repeat), "claims"),
    ]
    for content, cause in bombs:
        assert peak_while_refused(load, content, cause) < 10e6


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.splat", b"", "empty"),
        ("a.splat", bytes(65), "within a splat"),
        ("a.splat", b"Not Found".ljust(64), "not those of"),
        ("a.spz", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.ksplat", b"\0\1\0\0", "not PLY, .splat"),
        ("transforms.json", b'{"frames": []}', "not the meta.json"),
        ("a.ply", ply_file({"vertex": dict.fromkeys("xyz", np.zeros(3))}), "points or a mesh"),
        (
            "a.ply",
            ply_file({"vertex": dict.fromkeys(ply_columns(SPLATS), np.zeros(0))}),
            "no splats",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_splats_is_named(load, name, content, cause):
    with pytest.raises(InkwalkError, match=cause):
        load(content, name)


@pytest.mark.parametrize(
    ("name", "axes"),
    [
        ("playbot_8k.compressed.ply", None),
        ("playbot_8k_sog", None),
        ("playbot_8k.v2.spz", "-y"),
        ("playbot_8k.v3.spz", None),
        ("playbot_8k.v4.spz", None),
        ("playbot_8k.glb", "y,-z"),
    ],
)
def test_one_capture_saved_by_other_programs_looks_the_same(shared_data, name, axes):
    original = load_splats(shared_data / "splats" / "playbot_8k.ply")
    camera = facing(bulk_of(original), 40, 25, 128)
    expected = render(original, camera)
    seen = render(load_capture(shared_data / "splats" / name, axes).splats, camera)
    assert expected.alpha.mean() > 0.1
    assert np.abs(seen.colour - expected.colour).mean() < 0.003


def test_a_glb_may_hold_its_splats_as_spz(shared_data):
    splats = load_splats(shared_data / "splats" / "cesium_one_splat_spz.glb")
    assert splats.means.tolist() == [[1, 3, -2]]
