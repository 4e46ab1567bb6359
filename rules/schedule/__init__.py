"""Learning-rate schedules and run length."""
