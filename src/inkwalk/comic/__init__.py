"""From a file to panels, balloons and characters."""
