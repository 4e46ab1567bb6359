"""The file as written. These rules apply to any file."""
