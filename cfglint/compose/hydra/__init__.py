"""Hydra: defaults lists, and where they mount each file."""
