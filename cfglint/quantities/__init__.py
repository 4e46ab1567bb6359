"""A config's layers, batch, devices and rates, however its keys are spelt."""
