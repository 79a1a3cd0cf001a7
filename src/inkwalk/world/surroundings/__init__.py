"""All that lies outside the panel's frame. `surround` puts it together."""
