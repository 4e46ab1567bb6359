"""What goes wrong between files: includes, Hydra and interpolation."""
