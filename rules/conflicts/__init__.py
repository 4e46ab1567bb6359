"""Keys that exclude or need each other."""
