"""Shapes that are neither a person nor an animal, blown up from their silhouette."""
