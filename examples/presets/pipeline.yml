# A 12-layer model whose four stages hold only 11.
vit_base_pod16:
  model: vit_base_patch16
  layers_per_ipu: [2, 3, 3, 3]
  ipus_per_replica: 4
  replication_factor: 4
  micro_batch_size: 8
  gradient_accumulation: 64
  learning_rate: 0.001

vit_base_pod64:
  model: vit_base_patch16
  layers_per_ipu: [3, 3, 3, 3]
  ipus_per_replica: 4
  replication_factor: 16
  micro_batch_size: 8
  gradient_accumulation: 16
  learning_rate: 0.001
