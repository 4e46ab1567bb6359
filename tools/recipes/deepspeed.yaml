title: DeepSpeed
x-lenient: true
x-placeholders: [auto, inf]  # Accelerate sets steps_per_print to infinity, and files copy that
x-strays: drift
keys:
  integer: steps_per_print vocabulary_size sequence_parallel_size data_parallel_size
  number: gradient_clipping gradient_predivide_factor
  boolean: >-
    managed_gradient_accumulation prescale_gradients sparse_gradients disable_allgather dump_state
    wall_clock_breakdown memory_breakdown graph_harvesting dataloader_drop_last
    zero_allow_untested_optimizer zero_force_ds_cpu_optimizer use_data_before_expert_parallelism
    fp32_allreduce
  object: >-
    amp torch_autocast aio pipeline tensor_parallel expert_parallel checkpoint data_types compile
    timers flops_profiler comms_logger tensorboard wandb comet csv_monitor autotuning elasticity
    hybrid_engine sparse_attention eigenvalue progressive_layer_drop curriculum_learning
    data_efficiency compression_training quantize_training weight_quantization nebula datastates_ckpt
  any: log_level allgather_size
properties:
  train_batch_size: &positive {type: integer, minimum: 1}
  train_micro_batch_size_per_gpu: *positive
  gradient_accumulation_steps: *positive
  communication_data_type: &dtype {enum: [fp16, bf16, bfp16, fp32], x-any-case: true}
  seq_parallel_communication_data_type: *dtype
  gradient_allreduce_op: {enum: [mean, sum], x-any-case: true}
  zero_optimization:
    from: [deepspeed/runtime/zero/config.py:DeepSpeedZeroConfig]
    type: [object, boolean]
    additionalProperties: false
    properties:
      stage: {enum: [0, 1, 2, 3]}
      offload_param:
        additionalProperties: false
        properties: {device: &device {enum: [none, cpu, nvme]}}
      offload_optimizer:
        additionalProperties: false
        properties: {device: *device}
  fp16:
    from: [deepspeed/runtime/precision_config.py:DeepSpeedFP16Config]
    additionalProperties: false
    keys: {number: loss_scale loss_scale_window min_loss_scale}
  bf16: &bf16
    from: [deepspeed/runtime/precision_config.py:DeepSpeedBF16Config]
    additionalProperties: false
  bfloat16: *bf16
  optimizer:
    type: object
    x-strays: drift
    keys: {boolean: legacy_fusion}
    properties:
      type:
        enum: [Adam, AdamW, Adagrad, Lamb, OneBitAdam, OneBitLamb, ZeroOneAdam, MuAdam, MuAdamW,
               MuSGD, Lion, Muon, SGD, Adamax, Adadelta, Adafactor, NAdam, RAdam, RMSprop, ASGD]
        x-any-case: true
        x-strays: drift
      params:
        type: object
        x-strays: typos
        keys: {number: lr eps weight_decay momentum, array: betas, boolean: torch_adam adam_w_mode}
  scheduler:
    type: object
    x-strays: drift
    properties:
      type:
        enum: [WarmupLR, WarmupDecayLR, WarmupCosineLR, OneCycle, LRRangeTest]
        x-strays: drift
      params: {type: object}
    x-chosen-by: type
    x-cases:
      WarmupLR: {$ref: "#/$defs/WarmupLR"}
      WarmupDecayLR: {$ref: "#/$defs/WarmupDecayLR"}
      WarmupCosineLR: {$ref: "#/$defs/WarmupCosineLR"}
      OneCycle: {$ref: "#/$defs/OneCycle"}
      LRRangeTest: {$ref: "#/$defs/LRRangeTest"}
  activation_checkpointing:
    type: object
    x-strays: drift
    keys:
      boolean: >-
        partition_activations contiguous_memory_optimization cpu_checkpointing
        synchronize_checkpoint_boundary profile
      integer: number_checkpoints
$defs:
  WarmupLR:
    properties:
      params: {from: [deepspeed/runtime/lr_schedules.py:WarmupLR], additionalProperties: false}
  WarmupDecayLR:
    properties:
      params: {from: [deepspeed/runtime/lr_schedules.py:WarmupDecayLR], additionalProperties: false}
  WarmupCosineLR:
    properties:
      params: {from: [deepspeed/runtime/lr_schedules.py:WarmupCosineLR], additionalProperties: false}
  OneCycle:
    properties:
      params: {from: [deepspeed/runtime/lr_schedules.py:OneCycle], additionalProperties: false}
  LRRangeTest:
    properties:
      params: {from: [deepspeed/runtime/lr_schedules.py:LRRangeTest], additionalProperties: false}
