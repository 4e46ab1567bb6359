# The key on the last line holds a zero-width space, so nothing reads it.
epochs: 90
lr: 0.1
weight_​decay: 0.0001
