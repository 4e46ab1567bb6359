import pytest


def megatron(**arguments):
    given = {"num_layers": 24, "seq_length": 2048} | arguments
    lines = [f"  --{name.replace('_', '-')}: {value}" for name, value in given.items()]
    return "\n".join(["MODEL_ARGS:", *lines])


def nemo(nodes=1, devices=8, **model):
    lines = [f"  {name}: {value}" for name, value in ({"micro_batch_size": 1} | model).items()]
    return "\n".join([f"trainer: {{num_nodes: {nodes}, devices: {devices}}}", "model:", *lines])


def mae(pipeline, model="mae_vit_base_patch16", replica=4, steps=32):
    return f"""
    base_pod16:
      model: {model}
      pipeline: {pipeline}
      replica: {replica}
      gradient_accumulation_count: {steps}
      batch_size: 6
      blr: 1.5e-4
    """


def test_a_short_encoder_shows_its_working(lint):
    [finding] = lint(mae([3, 3, 3, 2, 2, 2, 2, 2]))
    assert finding["message"] == (
        "the encoder's stages hold 11 layers, but mae_vit_base_patch16 has 12"
    )
    assert finding["help"] == "add 1 layer"
    assert (finding["line"], finding["column"], finding["end_column"]) == (3, 14, 24)
    assert [place["line"] for place in finding["related"]] == [2]


def test_an_inherited_fault_is_reported_once_and_names_its_presets(lint):
    [finding] = lint("""
        base: &base {num_hidden_layers: 12, layers_per_ipu: [0, 4, 4, 3], batch_size: 2, lr: 0.1}
        wide: {<<: *base, hidden_size: 1024}
    """)
    assert finding["presets"] == ["base", "wide"]


FAULTS = [
    ("pipeline-sum", mae([3, 3, 3, 2, 3, 2, 2, 2])),
    ("pipeline-sum", mae([3, 3, 3, 3, 2, 2, 2, 3])),
    ("pipeline-sum", mae([3, 3, 3, 4], "vit_base_patch16")),
    ("pipeline-sum", "depths: [2, 2, 6, 2]\nlayers_per_stage: [4, 4, 3]\nlr: 0.1"),
    ("pipeline-sum", "num_hidden_layers: 12\nlayers_per_ipu: 5"),
    ("pipeline-sum", megatron(pipeline_model_parallel_layout="Et*3|(tt|)*6L")),
    ("pipeline-sum", megatron(pipeline_model_parallel_size=4, pipeline_model_parallel_layout="Et*8|t*8|t*8L")),
    ("pipeline-sum", megatron(pipeline_model_parallel_size=2, pipeline_model_parallel_layout="t*12|t*12L")),
    ("pipeline-sum", megatron(pipeline_model_parallel_size=4, decoder_first_pipeline_num_layers=4)),
    ("pipeline-sum", megatron(decoder_last_pipeline_num_layers=3)),
    ("pipeline-stages", megatron(pipeline_model_parallel_size=5)),
    ("pipeline-stages", megatron(pipeline_model_parallel_size=4, num_virtual_stages_per_pipeline_rank=2, decoder_last_pipeline_num_layers=3)),
    ("pipeline-stages", megatron(pipeline_model_parallel_size=2, num_layers_per_virtual_pipeline_stage=3, no_overlap_p2p_communication="true")),
    ("pipeline-stages", megatron(pipeline_model_parallel_size=4, num_layers_per_virtual_pipeline_stage=4)),
    ("pipeline-stages", megatron(pipeline_model_parallel_size=4, account_for_loss_in_pipeline_split="true")),
    ("pipeline-stages", megatron(pipeline_model_parallel_size=2, hybrid_layer_pattern="M-|M*|M-")),
    ("pipeline-stages", nemo(pipeline_model_parallel_size=1, virtual_pipeline_model_parallel_size=1)),
    ("pipeline-accumulation", mae([3, 3, 3, 3, 2, 2, 2, 2], steps=6)),
    ("pipeline-accumulation", nemo(global_batch_size=12, pipeline_model_parallel_size=4, virtual_pipeline_model_parallel_size=2)),
    ("pod-size", mae([3, 3, 3, 3, 2, 2, 2, 2], replica=8)),
    ("device-count", nemo(tensor_model_parallel_size=4, context_parallel_size=4)),
    ("device-count", nemo(tensor_model_parallel_size=2, expert_model_parallel_size=8)),
    ("device-count", "distributed_type: MULTI_GPU\nnum_machines: 2\nnum_processes: 5"),
    ("tensor-parallel", nemo(tensor_model_parallel_size=8, num_attention_heads=12)),
    ("tensor-parallel", nemo(tensor_model_parallel_size=8, decoder="{ffn_hidden_size: 100}")),
    ("tensor-parallel", "pipe_parallel_size: 1\nmodel_parallel_size: 8\nnum_kv_heads: 4"),
    ("sequence-parallel", nemo(tensor_model_parallel_size=1, sequence_parallel="true")),
    ("expert-count", megatron(num_experts=4, moe_router_topk=8)),
    ("list-length", "pipe_parallel_size: 1\nnum_layers: 12\nattention_config: [[[global, local], 5]]"),
    ("list-length", "pipe_parallel_size: 1\nnum_layers: 11\nattention_config: [[[global, local], all]]"),
    ("list-length", "depths: [2, 2, 6, 2]\nnum_heads: [3, 6, 12]"),
    ("sequence-length", megatron(seq_length=2050, context_parallel_size=4)),
]  # fmt: skip

NEAR_MISSES = [
    mae([2, 4, 3, 3, 1, 3, 2, 2]),
    mae([0, 4, 4, 4], "vit_base_patch16"),
    mae([3, 3, 3, 3], "a_model_of_our_own"),
    mae([3, 3, 3, 3, 2, 2, 2, 2], replica=2),
    mae([3, 3, 3, 3, 2, 2, 2, 2], steps=1),
    "num_hidden_layers: 12\nlayers_per_ipu: [3]",
    "num_layers: 12\npipeline: [0, 0, 1, 1]\nlr: 0.1",
    "num_layers: 12\npipeline: [conv1, layer2]\nlr: 0.1",
    "num_layers: ???\nlayers_per_stage: [4, 4]\nlr: 0.1",
    "num_layers: 26\npipeline_parallel_size: 4\nlr: 0.1",
    "pipe_parallel_size: 5\nnum_layers: 24",
    megatron(pipeline_model_parallel_size=5, pipeline_model_parallel_layout="Et*4|(t*5|)*3t*5L"),
    megatron(pipeline_model_parallel_size=2, pipeline_model_parallel_layout="((t*9999)*9999)*9999"),
    megatron(pipeline_model_parallel_layout="Et*|t*12L"),
    megatron(pipeline_model_parallel_layout="[[embedding, decoder], '${oc.env:STAGE}', [loss]]"),
    megatron(pipeline_model_parallel_size=5, decoder_first_pipeline_num_layers=4),
    megatron(pipeline_model_parallel_size=4, num_virtual_stages_per_pipeline_rank=2, decoder_last_pipeline_num_layers=6),
    megatron(pipeline_model_parallel_size=2, num_layers_per_virtual_pipeline_stage=12, no_overlap_p2p_communication="true"),
    megatron(pipeline_model_parallel_size=4, num_layers_per_virtual_pipeline_stage=3, no_overlap_p2p_communication="true"),
    megatron(num_layers=23, pipeline_model_parallel_size=4, account_for_loss_in_pipeline_split="true"),
    megatron(tensor_model_parallel_size=1, sequence_parallel="true"),
    nemo(num_layers=9, pipeline_model_parallel_size=2, mixed="{pipeline_layer_split: [4, 5]}"),
    nemo(devices=-1, tensor_model_parallel_size=16),
    nemo(tensor_model_parallel_size=8, num_attention_heads=32, num_query_groups=4),
    nemo(tensor_model_parallel_size=8, prompt_encoder="{num_attention_heads: 12}"),
    nemo(pipeline_model_parallel_size=1, virtual_pipeline_model_parallel_size="null"),
    "tensor_parallel: 16\nattention_tensor_parallel: 8\nnum_attention_heads: 40",
    "num_nodes: 2\nnum_gpus: 4\ntensor_parallel_size: 16\nlr: 0.1",
    "ipus_per_replica: 4\nmatmul_proportion: [0.2]",
]  # fmt: skip


@pytest.mark.parametrize(("rule", "config"), FAULTS)
def test_fault(rule, config, lint):
    assert [finding["rule"] for finding in lint(config)] == [rule]


@pytest.mark.parametrize("config", NEAR_MISSES)
def test_near_miss(config, lint):
    assert lint(config) == []


def test_a_template_is_not_held_to_its_device_count(found):
    config = nemo(tensor_model_parallel_size=16)
    assert found({"templates/big.yaml": config}) == []
    assert found({"big.yaml": config}) == [("device-count", 4)]


@pytest.mark.parametrize(
    ("folder", "rules"),
    [("base_configs", []), ("converter", []), ("voice_conversion", ["pipeline-stages"])],
)
def test_only_folders_that_a_program_fills_in_are_templates(folder, rules, lint):
    findings = lint({f"{folder}/a.yaml": megatron(pipeline_model_parallel_size=5)})
    assert [finding["rule"] for finding in findings] == rules
