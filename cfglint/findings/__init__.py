"""The finding, and what hides or mends one."""
