"""Pictures, pen lines and textures as splats."""
