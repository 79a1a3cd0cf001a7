"""From a fitted biped to a painted figurine."""
