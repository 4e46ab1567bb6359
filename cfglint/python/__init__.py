"""Python source to declared keys and signatures. It is only ever parsed, never run."""
