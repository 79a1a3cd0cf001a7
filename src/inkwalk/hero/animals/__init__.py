"""From a fitted quadruped to a painted figurine."""
