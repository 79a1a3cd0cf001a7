"""Laying a body over its picture."""
