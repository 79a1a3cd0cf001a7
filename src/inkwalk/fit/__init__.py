"""Optimising splats against posed pictures."""
