"""Python source, read with `ast` and never run."""
