"""Which JSON Schema applies, validation, and errors mapped back to values."""
