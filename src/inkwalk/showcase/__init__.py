"""The source of Storm Night."""
