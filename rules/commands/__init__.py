"""Benchmark files: their commands, patterns and outputs."""
