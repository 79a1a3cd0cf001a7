"""Speech to text, and text to orders."""
