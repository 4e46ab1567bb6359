"""Keys and values against their schema."""
