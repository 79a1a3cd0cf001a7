"""Embeds the nouns that drawings are named with."""
