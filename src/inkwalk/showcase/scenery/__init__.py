"""The set of Storm Night: a clearing, a cabin and a sky, drawn in splats."""
