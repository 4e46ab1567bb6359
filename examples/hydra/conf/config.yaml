defaults:
  - model: small
  - _self_

data:
  sequence_length: 1024
lr: 3.0e-4
