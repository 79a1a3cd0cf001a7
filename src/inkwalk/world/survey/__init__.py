"""What the panel tells of the place: its camera, its ground plan, its colours, what stands."""
