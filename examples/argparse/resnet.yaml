# train.py has no option of the last name, so this run gets no warm-up.
epochs: 90
batch_size: 256
lr: 0.1
momentum: 0.9
optimizer: sgd
warmup_epoch: 5
