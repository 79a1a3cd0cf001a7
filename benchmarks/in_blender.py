"""Run by Blender for `hero_file.py`: imports a hero, and saves its mesh once in each clip."""

import json
import sys
from pathlib import Path

import bpy

VERTICES = 500

hero, moments, output = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
# Debian 12's Blender fails on a file's own normals, as its NumPy is newer than its importer.
bpy.ops.import_scene.gltf(filepath=hero, import_shading="SMOOTH")
scene = bpy.context.scene
figure = next(each for each in scene.objects if each.name == "figure")
animation = figure.find_armature().animation_data
tracks = {track.name: track.strips[0].action for track in animation.nla_tracks}
animation.use_nla = False
poses = {}
for name, seconds in json.loads(moments).items():
    if name in tracks:
        # A joint that a clip leaves alone would keep its pose from the clip before.
        for bone in figure.find_armature().pose.bones:
            bone.matrix_basis.identity()
        animation.action = tracks[name]
        frame = seconds * scene.render.fps
        scene.frame_set(int(frame), subframe=frame % 1)
        posed = figure.evaluated_get(bpy.context.evaluated_depsgraph_get())
        vertices = list(posed.data.vertices)
        points = [posed.matrix_world @ v.co for v in vertices[:: len(vertices) // VERTICES + 1]]
        poses[name] = [(x, z, -y) for x, y, z in points]
Path(output).write_text(json.dumps(poses))
