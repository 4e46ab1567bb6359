"""The shape of the model."""
