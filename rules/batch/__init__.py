"""Batch sizes, and the laws that tie them to devices and rates."""
