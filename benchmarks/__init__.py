"""Measures accuracy and speed. README.md beside this file shows how."""
