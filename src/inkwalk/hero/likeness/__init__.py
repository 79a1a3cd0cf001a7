"""Brings a dressed hero closer to its picture: first its pose and shape, then its splats."""
