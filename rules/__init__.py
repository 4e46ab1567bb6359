"""The built-in rules, one to a file. Installed as cfglint.rules."""
