"""Settings, finding files, git."""
