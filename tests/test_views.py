import struct
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image
from sample_scenes import (
    POINTS,
    SIZE,
    TILTED,
    Z_UP,
    edit,
    noise,
    ring,
    save,
    write_colmap,
    write_transforms,
)

from inkwalk.errors import InkwalkError
from inkwalk.fit import load
from inkwalk.fit.load import load_cameras, load_views
from inkwalk.splats import Camera


def names(views):
    return [view.name for view in views]


def refusal(path, reader=load_views):
    with pytest.raises(InkwalkError) as caught:
        reader(path)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_synthetic_scene_is_upright_and_bit_exact(tmp_path):
    for split in ("train", "test", "val"):
        keys = {"fl_x": None, "w": None, "h": None, "camera_angle_x": np.pi / 2}
        path = write_transforms(tmp_path, f"transforms_{split}.json", split, **keys)
        path.write_text(path.read_text().replace(".png", ""))
    views = load_views(tmp_path)
    assert (len(views.train), len(views.test)) == (6, 6)
    assert np.array_equal(views.world_from_source, Z_UP[:3, :3].T)
    for i, (view, pose) in enumerate(zip(views.train, ring(), strict=True)):
        assert np.array_equal(view.picture, noise(i))
        assert np.allclose(view.camera.world_from_camera, pose)
        assert (view.camera.focal, view.camera.principal) == (pytest.approx(32), (32, 24))


def test_test_frames_never_train(tmp_path):
    train = write_transforms(tmp_path, "transforms_train.json")
    test = write_transforms(tmp_path, "transforms_test.json")
    assert "Every frame" in refusal(tmp_path)
    edit(
        test,
        lambda c: c.update(frames=[c["frames"][2] | {"file_path": ".\\images\\..\\images\\2"}]),
    )
    for path in (tmp_path, train):
        views = load_views(path)
        assert (names(views.train), names(views.test)) == (list("01345"), ["2"])
    assert "never trained on" in refusal(test)
    assert [name for name, _ in load_cameras(test)] == ["2"]


@pytest.mark.parametrize(
    ("lists", "train", "test"),
    [
        ({}, "012345", ""),
        ({"val": "1"}, "02345", "1"),
        ({"val": "1", "test": "2"}, "0345", "2"),
        ({"train": "012", "test": "25"}, "01", "25"),
    ],
)
def test_listed_splits(tmp_path, lists, train, test):
    keys = {f"{k}_filenames": [f"./images/{i}.png" for i in v] for k, v in lists.items()}
    views = load_views(write_transforms(tmp_path, **keys))
    assert (names(views.train), names(views.test)) == (list(train), list(test))


@pytest.mark.parametrize(
    ("suffix", "model", "named"),
    [
        ("bin", "sparse/0", ""),
        ("txt", "sparse", ""),
        ("bin", "colmap/sparse/0", ""),
        ("txt", "sparse/0", "sparse/0"),
    ],
)
def test_colmap_is_stood_upright_with_its_points(tmp_path, suffix, model, named):
    write_colmap(tmp_path, suffix, model)
    (tmp_path / model / "test.txt").write_text("shot 4.png\r\n")
    views = load_views(tmp_path / named)
    assert names(views.test) == ["shot 4"]
    assert np.allclose((views.world_from_source @ TILTED[:3, :3])[1], [0, 1, 0], atol=0.01)
    assert np.allclose(views.point_colours, [1, 0, 0.2])
    truth = Camera(SIZE, 60, (32, 24), ring()[1])
    assert np.allclose(views.train[1].camera.project(views.points)[0], truth.project(POINTS)[0])
    assert np.array_equal(views.train[1].picture, noise(1))
    assert np.allclose(load_cameras(tmp_path / named)[1][1].world_from_camera, TILTED @ ring()[1])


def test_smaller_copies_stand_in(tmp_path):
    write_colmap(tmp_path, "bin", camera=(0, 240, 128, 96), size=(256, 192))
    (tmp_path / "images").rename(tmp_path / "images_4")
    camera = load_views(tmp_path).train[0].camera
    assert (camera.size, camera.focal, camera.principal) == (SIZE, 60, (32, 24))
    assert load_cameras(tmp_path)[0][1].size == (256, 192)


def test_transforms_that_are_not_z_up_are_righted(tmp_path):
    views = load_views(write_transforms(tmp_path, turn=TILTED))
    assert np.allclose((views.world_from_source @ TILTED[:3, :3])[1], [0, 1, 0], atol=0.01)


def test_exif_says_which_way_is_up_but_turns_no_pixel(tmp_path):
    path = write_transforms(tmp_path, turn=np.eye(4))
    top_at_left = np.array([[0.0, 1, 0, 0], [-1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    exif = Image.Exif()
    exif[0x0112] = 6
    frames = []
    for i, pose in enumerate(ring()):
        save(tmp_path / f"{i}.png", noise(i), exif=exif)
        frames.append({"file_path": f"{i}.png", "transform_matrix": (pose @ top_at_left).tolist()})
    edit(path, lambda content: content.update(frames=frames))
    views = load_views(path)
    assert np.array_equal(views.train[0].picture, noise(0))
    assert np.allclose(views.world_from_source, np.eye(3), atol=0.01)


@pytest.mark.parametrize(
    ("camera", "terms"),
    [
        ((1, 60, 45, 30, 25), []),
        ((4, 60, 58, 30, 25, -0.2, 0.05, 0.01, -0.02), [-0.2, 0.05, 0.01, -0.02]),
        ((4, 60, 60, 32, 24, 0.3, 0, 0, 0), [0.3, 0, 0, 0]),
        ((6, 60, 60, 32, 24, 0.1, 0, 0, 0, 0.1, 0.2, 0, 0), [0.1, 0, 0, 0, 0.1, 0.2, 0, 0]),
        ((5, 40, 40, 32, 24, 0.05, -0.01, 0.002, 0), [0.05, -0.01, 0.002, 0]),
    ],
)
def test_resampled_pixels_come_from_where_opencv_projects_them(tmp_path, camera, terms):
    write_colmap(tmp_path, "bin", camera=camera)
    columns, rows = np.meshgrid(np.arange(SIZE[0]), np.arange(SIZE[1]))
    save(tmp_path / "images/shot 0.png", np.dstack([4 * columns, 4 * rows, rows]).astype(np.uint8))
    view = load_views(tmp_path).train[0]
    assert view.picture.shape[1::-1] == view.camera.size
    pixels = np.dstack(np.meshgrid(*map(np.arange, view.camera.size))).reshape(-1, 1, 2) + 0.5
    rays = np.dstack(
        [(pixels - view.camera.principal) / view.camera.focal, np.ones((len(pixels), 1))]
    )
    kind, fx, fy, cx, cy = camera[:5]
    matrix = np.array([[fx, 0, cx - 0.5], [0, fy, cy - 0.5], [0, 0, 1]])
    project = cv2.fisheye.projectPoints if kind == 5 else cv2.projectPoints
    sources = project(rays, np.zeros(3), np.zeros(3), matrix, np.array(terms or [0.0] * 4))[0][:, 0]
    assert np.abs(view.picture[..., :2].reshape(-1, 2) / 4 - sources).max() < 0.25
    spare = np.concatenate([sources.min(axis=0), np.subtract(SIZE, 1) - sources.max(axis=0)])
    assert -0.01 < spare.min() <= spare.max() < 1.5


def test_transparent_colour_does_not_seep_into_edges(tmp_path):
    path = write_transforms(tmp_path, k1=0.2)
    picture = np.full((48, 64, 4), (0, 255, 0, 0), np.uint8)
    picture[10:30, 10:40] = 255, 0, 0, 255
    save(tmp_path / "images/0.png", picture)
    resampled = load_views(path).train[0].picture
    assert (resampled[resampled[..., 3] > 0][:, :3] == (255, 0, 0)).all()


def test_cameras_need_no_pictures_and_keep_their_frame(tmp_path):
    path = write_transforms(tmp_path, k1=0.2, cx=30.5)
    edit(path, lambda c: c["frames"][1].update(file_path="other/0.png", w=100, fl_x=80))
    (tmp_path / "images").rename(tmp_path / "gone")
    (first, a), (second, b), *_ = load_cameras(path)
    assert (first, a.size, a.focal, a.principal) == ("images_0", SIZE, 60, (30.5, 24))
    assert (second, b.size, b.focal) == ("other_0", (100, 48), 80)
    assert np.allclose(a.world_from_camera, Z_UP @ ring()[0])


def test_each_frame_may_have_its_own_camera(tmp_path):
    path = write_transforms(tmp_path)
    edit(path, lambda content: content["frames"][1].update(w=30, h=40))
    save(tmp_path / "images/1.png", noise(1, (30, 40)))
    assert load_views(path).train[1].camera.size == (30, 40)


@pytest.mark.parametrize("kept", [1, 255])
def test_a_mask_is_not_transparency(tmp_path, kept):
    path = write_transforms(tmp_path)
    edit(path, lambda content: content["frames"][0].update(mask_path="masks/0.png"))
    ignored = noise(9)[..., 0] > 200
    save(tmp_path / "masks/0.png", np.where(ignored, 0, kept).astype(np.uint8))
    first, second, *_ = load_views(path).train
    assert np.array_equal(first.ignored, ignored)
    assert np.array_equal(first.picture, noise(0))
    assert second.ignored is None


def test_points_of_nerfstudio(tmp_path):
    applied = (Z_UP @ TILTED.T)[:3].tolist()
    write_colmap(tmp_path, "bin", "colmap/sparse/0")
    assert np.allclose(
        load_views(write_transforms(tmp_path, applied_transform=applied)).points, POINTS, atol=1e-6
    )
    fields = [f"property float {c}" for c in "xyz"]
    fields += [f"property uint8 {c}" for c in ("red", "green", "blue")]
    lines = ["ply", "format ascii 1.0", "element vertex 2", *fields, "end_header"]
    lines += ["1 2 3 255 0 51", "4 5 6 0 0 0"]
    (tmp_path / "cloud.ply").write_text("\n".join(lines) + "\n")
    views = load_views(
        write_transforms(tmp_path, applied_transform=applied, ply_file_path="cloud.ply")
    )
    assert np.allclose(views.points, [[1, 3, -2], [4, 6, -5]])
    assert np.allclose(views.point_colours[0], [1, 0, 0.2])
    (tmp_path / "cloud.ply").write_text("\n".join(lines).replace("vertex 2", "vertex 2000000000"))
    assert "cloud.ply: it is cut short" in refusal(tmp_path)


def test_kinds_of_picture(tmp_path):
    path = write_transforms(tmp_path)
    palette = Image.new("P", SIZE, 1)
    palette.putpalette([0, 0, 0, 10, 20, 30])
    save(tmp_path / "images/0.png", palette, transparency=bytes([0, 128]))
    save(tmp_path / "images/1.png", Image.new("L", SIZE, 90))
    save(tmp_path / "images/2.png", Image.new("LA", SIZE, (90, 7)))
    save(tmp_path / "images/3.png", np.full(SIZE[::-1], 90 * 257, np.uint16))
    cv2.imwrite(tmp_path / "images/4.png", np.full((48, 64, 4), (257, 514, 771, 1028), np.uint16))
    firsts = [view.picture[0, 0].tolist() for view in load_views(path).train[:5]]
    grey = [90, 90, 90, 255]
    assert firsts == [[10, 20, 30, 128], grey, [90, 90, 90, 7], grey, [3, 2, 1, 4]]


def test_large_pictures_are_reduced_in_register(tmp_path, monkeypatch):
    path = write_transforms(tmp_path, w=3301, h=203, fl_x=3000)
    edit(path, lambda c: c.update(frames=[c["frames"][0] | {"file_path": "big.jpg"}]))
    picture = np.zeros((203, 3301), np.uint8)
    picture[150:190, 3100:3140] = 255
    save(tmp_path / "big.jpg", picture, quality=95)
    view = load_views(path).train[0]
    assert view.camera.size == (1600, 98)
    spot = cv2.moments(view.picture[..., 0].copy())
    found = np.array([spot["m10"], spot["m01"]]) / spot["m00"] + 0.5
    expected = np.subtract((3120, 170), (1650.5, 101.5)) / 3000 * view.camera.focal
    assert np.allclose(found - view.camera.principal, expected, atol=0.1)
    monkeypatch.setattr(load, "MAX_BYTES", 100_000)
    assert 90_000 < load_views(path).train[0].picture.nbytes <= 100_000


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows(tmp_path, encoding):
    path = write_transforms(tmp_path)
    text = path.read_text().replace("images/", "C:\\\\scan\\\\Images\\\\").replace(".png", ".PNG")
    path.unlink()
    (tmp_path / "Transforms.JSON").write_text(text, encoding)
    assert np.array_equal(load_views(tmp_path).train[5].picture, noise(5))


@pytest.mark.parametrize("stated", [64, None])
def test_missing_mixed_and_truncated_pictures(tmp_path, stated):
    path = write_transforms(tmp_path, w=stated)
    save(tmp_path / "images/0.png", noise(0, (32, 24)))
    assert "0.png is 32 x 24 pixels" in refusal(path)
    save(tmp_path / "images/0.png", noise(0, SIZE[::-1]))
    assert "unrotated" in refusal(path)
    for kind in ("PNG", "JPEG"):
        save(tmp_path / "images/0.png", noise(0)[..., :3], format=kind)
        (tmp_path / "images/0.png").write_bytes((tmp_path / "images/0.png").read_bytes()[:-500])
        assert "0.png is truncated" in refusal(path)
    for i in (2, 4):
        (tmp_path / f"images/{i}.png").unlink()
    assert "2.png is missing (2 of 6" in refusal(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"transform_matrix": np.zeros((4, 4)).tolist()}, "singular"),
        ({"transform_matrix": np.diag([1, 1, 0, 1]).tolist()}, "singular"),
        ({"transform_matrix": np.diag([1, 1, -1, 1]).tolist()}, "mirrored"),
        ({"transform_matrix": np.diag([1, np.nan, 1, 1]).tolist()}, "NaN"),
        ({"transform_matrix": ring()[1].T.tolist()}, "transposed"),
        ({"transform_matrix": [[1, 0], [0, 1]]}, "frames.3.transform_matrix"),
        ({"fl_x": 0}, "singular"),
        ({"k1": np.nan}, "singular"),
        ({"k1": -500}, "distortion"),
        ({"w": 1e9}, "frames.3.w"),
        ({"camera_model": "EQUIRECTANGULAR"}, "not supported"),
    ],
)
def test_bad_cameras(tmp_path, change, message):
    path = write_transforms(tmp_path)
    edit(path, lambda content: content["frames"][3].update(change))
    assert message in refusal(path)


def test_bad_files(tmp_path):
    assert "no cameras" in refusal(tmp_path)
    assert "does not exist" in refusal(tmp_path / "nowhere")
    assert "no focal length" in refusal(write_transforms(tmp_path, fl_x=None))
    path = write_transforms(tmp_path, frames=[])
    assert "no frames" in refusal(path)
    assert "no frames" in refusal(path, load_cameras)
    path.write_text(path.read_text()[:-3])
    assert "truncated" in refusal(path)


@pytest.mark.parametrize("part", ["cameras", "images", "points3D"])
def test_damaged_colmap_files(tmp_path, part):
    for suffix, cut in (("txt", 45), ("bin", 3)):
        write_colmap(tmp_path, suffix)
        path = tmp_path / "sparse/0" / f"{part}.{suffix}"
        whole = path.read_bytes()
        path.write_bytes(whole[:-cut] if len(whole) > 2 * cut else whole[:-6])
        assert "truncated" in refusal(tmp_path)
    path.write_bytes(struct.pack("<Q", 2**40) + whole[8:])
    assert "claims 1,099,511,627,776" in refusal(tmp_path)


def test_real_scenes_load_without_pytorch(shared_data):
    script = (
        "import sys; from inkwalk.fit.load import load_views\n"
        "for views in map(load_views, sys.argv[1:]):\n"
        "    print(len(views.train), len(views.test), views.world_from_source[1, 2])\n"
        "print('torch' in sys.modules)"
    )
    scenes = [shared_data / "multiview" / name for name in ("lego", "fox")]
    printed = subprocess.check_output([sys.executable, "-c", script, *scenes], text=True)
    assert printed.splitlines() == ["50 12 1.0", "50 0 1.0", "False"]
