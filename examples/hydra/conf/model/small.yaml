# The key was renamed in config.yaml, and this reference was left behind.
max_positions: ${data.seq_length}
num_layers: 6
