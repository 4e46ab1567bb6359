"""Loads the descriptions under schemas/ and recognises files by them."""
