"""Checks hero files with the Khronos validator, and opens and plays them in Blender.

    npm install --prefix FOLDER gltf-validator
    python benchmarks/hero_file.py --validator FOLDER/node_modules/gltf-validator HERO.glb...

Blender's posed mesh is compared with Inkwalk's at one moment of every clip.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from inkwalk.rig.gltf import load_hero
from inkwalk.rig.skinning import posed_vertices
from inkwalk.splats.khr import SPLATTING

MOST_BYTES = 5_000_000
MOST_STRAY = 0.01
"""Of the figure's size."""
ERROR, WARNING = 0, 1
VALIDATE = """
const [validator, path] = process.argv.slice(1);
require(validator).validateBytes(new Uint8Array(require("fs").readFileSync(path)), {maxIssues: 0})
  .then((report) => console.log(JSON.stringify(report.issues.messages)));
"""


def validator_faults(path: Path, validator: Path) -> list[str]:
    command = ["node", "-e", VALIDATE, validator.resolve(), path]
    issues = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    # The validator does not know the splat extension, and so refuses its attributes' names.
    issues = [
        issue for issue in issues if f"/attributes/{SPLATTING}:" not in issue.get("pointer", "")
    ]
    warnings = Counter(issue["code"] for issue in issues if issue["severity"] == WARNING)
    if warnings:
        print(f"  validator warnings: {dict(warnings)}")
    errors = {issue["code"]: issue for issue in issues if issue["severity"] == ERROR}
    return [f"{code} at {each.get('pointer')}: {each['message']}" for code, each in errors.items()]


def blender_faults(path: Path, blender: str) -> list[str]:
    hero = load_hero(path)
    moments = {
        name: round(0.4 * (len(clip.root_positions) - 1)) / clip.fps
        for name, clip in hero.clips.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        poses, script = Path(folder) / "poses.json", Path(__file__).with_name("in_blender.py")
        command = [blender, "--background", "--factory-startup", "--python", script, "--"]
        run = subprocess.run([*command, path, json.dumps(moments), poses], capture_output=True)
        if not poses.exists():
            return [f"Blender did not play it: {run.stderr.decode().strip()[-400:]}"]
        played = json.loads(poses.read_text())
    size, strays = np.ptp(hero.mesh.vertices, axis=0).max(), {}
    for name, seconds in moments.items():
        travel = np.array([0, 0, hero.clips[name].speed * seconds])
        travelled = posed_vertices(hero, name, seconds) + travel
        theirs = played.get(name)
        strays[name] = KDTree(travelled).query(theirs)[0].max() / size if theirs else np.inf
    print(
        f"  Blender plays {len(played)} of {len(moments)} clips, within {max(strays.values()):.2%}"
    )
    return [
        f"Blender's {name} is off by {by:.1%}" for name, by in strays.items() if by > MOST_STRAY
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heroes", type=Path, nargs="+")
    parser.add_argument("--validator", type=Path, required=True, help="The npm package's folder")
    parser.add_argument("--blender", default="blender")
    options, failed = parser.parse_args(), 0
    for path in options.heroes:
        size = path.stat().st_size
        print(f"{path.name}: {size / 1e6:.2f} MB")
        faults = ["It is over 5 MB"] if size > MOST_BYTES else []
        faults += validator_faults(path, options.validator) + blender_faults(path, options.blender)
        for fault in faults:
            print(f"  FAULT: {fault}")
        failed += bool(faults)
    print(f"{len(options.heroes) - failed} of {len(options.heroes)} pass")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
