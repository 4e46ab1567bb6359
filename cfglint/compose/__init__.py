"""Trees to configs: presets, includes, Hydra, interpolation."""
