"""What a rule sees, the registry of rules, and the run."""
