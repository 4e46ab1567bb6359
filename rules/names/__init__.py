"""Names and folders left over from the config that was copied."""
