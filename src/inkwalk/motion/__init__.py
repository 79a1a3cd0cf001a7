"""Actions, baked for any body."""
