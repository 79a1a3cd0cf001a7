"""From a panel to a place."""
