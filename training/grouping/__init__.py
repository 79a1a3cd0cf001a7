"""Trains the network that settles which pixels belong to an object."""
