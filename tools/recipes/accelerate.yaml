title: Accelerate
from:
  - accelerate/commands/config/config_args.py:ClusterConfig
  - accelerate/commands/config/config_args.py:SageMakerConfig
x-lenient: true
x-placeholders: [auto]
additionalProperties: false
keys: {any: fp16 dynamo_backend downcast_bf16 ipex_config}
properties:
  compute_environment: {enum: [LOCAL_MACHINE, AMAZON_SAGEMAKER]}
  distributed_type:
    type: string
    enum: ["NO", MULTI_CPU, MULTI_GPU, MULTI_NPU, MULTI_MLU, MULTI_SDAA, MULTI_MUSA, MULTI_XPU,
           MULTI_HPU, MULTI_NEURON, DEEPSPEED, FSDP, XLA, TPU, MPS, MEGATRON_LM, DATA_PARALLEL,
           MODEL_PARALLEL]
  mixed_precision: {enum: ["no", false, fp16, bf16, fp8], x-any-case: true}
  deepspeed_config:
    type: object
    x-strays: drift
    keys:
      integer: gradient_accumulation_steps
      number: gradient_clipping
      boolean: zero3_init_flag zero3_save_16bit_model
      any: >-
        deepspeed_config_file offload_optimizer_nvme_path offload_param_nvme_path deepspeed_hostfile
        deepspeed_exclusion_filter deepspeed_inclusion_filter deepspeed_moe_layer_cls_names
    properties:
      zero_stage: {enum: [0, 1, 2, 3]}
      offload_optimizer_device: &device {enum: [none, cpu, nvme], x-any-case: true}
      offload_param_device: *device
      deepspeed_multinode_launcher:
        enum: [pdsh, standard, openmpi, mvapich, mpich, nossh, slurm]
        x-strays: drift
  fsdp_config:
    type: object
    x-strays: drift
    x-prefix: fsdp_
    keys:
      integer: fsdp_min_num_params
      boolean: >-
        fsdp_offload_params fsdp_forward_prefetch fsdp_use_orig_params fsdp_sync_module_states
        fsdp_cpu_ram_efficient_loading fsdp_activation_checkpointing
      any: fsdp_transformer_layer_cls_to_wrap fsdp_backward_prefetch_policy fsdp_ignored_modules
    properties:
      fsdp_version: {enum: [1, 2]}
      fsdp_sharding_strategy:
        enum: [FULL_SHARD, SHARD_GRAD_OP, NO_SHARD, HYBRID_SHARD, HYBRID_SHARD_ZERO2, 1, 2, 3, 4, 5]
        x-any-case: true
      fsdp_reshard_after_forward:
        enum: [true, false, FULL_SHARD, SHARD_GRAD_OP, NO_SHARD, HYBRID_SHARD, HYBRID_SHARD_ZERO2]
        x-any-case: true
        x-strays: drift
      fsdp_auto_wrap_policy:
        enum: [TRANSFORMER_BASED_WRAP, SIZE_BASED_WRAP, NO_WRAP]
        x-any-case: true
      fsdp_backward_prefetch: {enum: [BACKWARD_PRE, BACKWARD_POST, NO_PREFETCH], x-any-case: true}
      fsdp_state_dict_type:
        enum: [FULL_STATE_DICT, SHARDED_STATE_DICT, LOCAL_STATE_DICT]
        x-any-case: true
  parallelism_config:
    type: object
    x-strays: drift
    keys:
      integer: >-
        parallelism_config_dp_replicate_size parallelism_config_dp_shard_size
        parallelism_config_tp_size parallelism_config_cp_size parallelism_config_sp_size
        parallelism_config_sp_seq_length
      boolean: parallelism_config_sp_seq_length_is_variable
      any: >-
        parallelism_config_cp_backend parallelism_config_sp_backend
        parallelism_config_cp_comm_strategy parallelism_config_sp_attn_implementation
  megatron_lm_config:
    type: object
    x-strays: drift
    keys:
      integer: >-
        megatron_lm_tp_degree megatron_lm_pp_degree megatron_lm_num_micro_batches
        megatron_lm_decoder_last_pipeline_num_layers megatron_lm_recompute_num_layers
        megatron_lm_expert_model_parallel_size megatron_lm_expert_tensor_parallel_size
        megatron_lm_context_parallel_size
      number: megatron_lm_gradient_clipping megatron_lm_attention_dropout megatron_lm_hidden_dropout
      any: >-
        megatron_lm_sequence_parallelism megatron_lm_recompute_activations
        megatron_lm_recompute_granularity megatron_lm_recompute_method megatron_lm_attention_backend
        megatron_lm_use_distributed_optimizer megatron_lm_use_custom_fsdp megatron_lm_no_load_optim
        megatron_lm_no_save_optim megatron_lm_eod_mask_loss megatron_lm_optimizer_cpu_offload
        megatron_lm_overlap_cpu_optimizer_d2h_h2d megatron_lm_use_precision_aware_optimizer
        megatron_lm_attention_softmax_in_fp32 megatron_lm_calculate_per_token_loss
        megatron_lm_use_rotary_position_embeddings
  fp8_config:
    type: object
    x-strays: typos
    x-prefix: fp8_
    keys:
      integer: fp8_margin fp8_interval fp8_amax_history_length fp8_amax_history_len
      any: >-
        fp8_backend fp8_format fp8_override_linear_precision fp8_use_autocast_during_eval
        fp8_enable_fsdp_float8_all_gather fp8_pad_inner_dim fp8_amax_compute_algorithm
        fp8_amax_compute_algo fp8_optimization_level fp8_opt_level
  dynamo_config:
    type: object
    x-strays: drift
    x-prefix: dynamo_
    keys:
      boolean: dynamo_use_dynamic dynamo_use_fullgraph dynamo_use_regional_compilation
    properties:
      dynamo_backend:
        enum: ["NO", EAGER, AOT_EAGER, INDUCTOR, AOT_TS_NVFUSER, NVPRIMS_NVFUSER, CUDAGRAPHS, OFI,
               FX2TRT, ONNXRT, TENSORRT, AOT_TORCHXLA_TRACE_ONCE, TORCHXLA_TRACE_ONCE, TVM,
               HPU_BACKEND, NEURON]
        x-any-case: true
        x-strays: drift
      dynamo_mode: {enum: [default, reduce-overhead, max-autotune], x-strays: drift}
