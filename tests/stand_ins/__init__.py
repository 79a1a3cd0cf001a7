"""Servers on this machine that speak the hosted services' protocols."""
