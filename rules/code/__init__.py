"""Configs against the Python that reads them."""
