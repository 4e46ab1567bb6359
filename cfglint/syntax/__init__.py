"""Text to a tree of nodes with spans, and what a scalar means to each loader."""
