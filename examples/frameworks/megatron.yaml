# 26 layers do not divide over 4 stages.
MODEL_ARGS:
  --num-layers: 26
  --hidden-size: 2048
  --num-attention-heads: 16
  --pipeline-model-parallel-size: 4
  --micro-batch-size: 2
  --global-batch-size: 256
