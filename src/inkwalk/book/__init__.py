"""The stored folder, written atomically."""
