"""Line, fill and lettering."""
