import pytest

TEAM = '[spellings]\nlr = ["ETA"]\naccumulation = ["loop.K"]\n'


@pytest.mark.parametrize(
    "text",
    [
        "learningRate: 0.1\nnumEpochs: 10\nwarmupEpochs: {}",
        "lr: 0.1\nepoch: 10\nwarmup_epoch: {}",
        "lr: 0.1\nepochs: 10\nscheduler:\n  warmup:\n    epochs: {}",
    ],
)
def test_a_warm_up_in_other_spellings(lint, text):
    assert [finding["rule"] for finding in lint(text.format(20))] == ["warmup-length"]
    assert lint(text.format(5)) == []


def test_a_schedulers_own_horizon_counts_beside_epochs(found):
    text = "epochs: 9\nscheduler:\n  num_training_steps: 4000\n  num_warmup_steps: {}"
    assert found(text.format(5000)) == [("warmup-length", 4)]
    assert found(text.format(500)) == []


def test_a_pipeline_block_belongs_to_the_model(found):
    text = "lr: 0.1\nmodel:\n  num_layers: 12\npipeline:\n  layers_per_stage: [6, {}]"
    assert found(text.format(5)) == [("pipeline-sum", 5)]
    assert found(text.format(6)) == []


def test_d_model_marks_a_transformer(found):
    assert found("lr: 0.1\nd_model: 500\nn_head: 12") == [("attention-heads", 3)]


def test_a_key_that_is_known_only_under_a_parent_is_still_guessed_at(found):
    def family(last):
        rates = {8: 0.1, 16: 0.2, 32: 0.4, 64: last}
        return {f"r{n}.yaml": f"lr: {lr}\ngpus: {n}\nbatch_size: 32" for n, lr in rates.items()}

    assert found(family(0.4)) == [("lr-scaling", 1)]
    assert found(family(0.8)) == []


def test_a_bare_tp_casts_doubt_on_the_replicas(found):
    text = "lr: 0.1\nworld_size: 8\nmicro_batch_size: 1\nglobal_batch_size: 4\n"
    assert found(text) == [("global-batch", 4)]
    assert found(text + "tp: 2") == []


@pytest.mark.parametrize("text", ["model: org/{}", "model:\n  name_or_path: org/{}"])
def test_weights_named_under_model(lint, text):
    def rules(model):
        return [f["rule"] for f in lint({"heron_70b.yaml": "lr: 0.1\n" + text.format(model)})]

    assert rules("heron-7b") == ["name-mismatch"]
    assert rules("heron-70b") == []


def test_presets_are_found_and_judged_in_a_teams_spellings(lint):
    settings = TEAM + '[[invariants]]\ncheck = "batch_size * accumulation == 64"\n'
    presets = """
        one: {ETA: 0.1, batch_size: 4, loop: {K: 16}}
        two: {ETA: 0.1, batch_size: 4, loop: {K: 8}}
    """
    findings = lint({"cfglint.toml": settings, "a.yaml": presets})
    assert [(f["rule"], f["presets"]) for f in findings] == [("invariant", ["two"])]


def test_a_spelling_given_for_a_quantity_leads_to_it(scratch):
    scratch.write({"cfglint.toml": '[spellings]\nlearning_rate = ["ETA"]', "a.yaml": "lr: 1"})
    assert "did you mean `lr`?" in scratch.run().err


def test_verbose_names_an_invariant_that_is_not_judged(scratch):
    settings = '[[invariants]]\ncheck = "epohcs > 1"\n[[invariants]]\ncheck = "epochs > 1"\n'
    scratch.write({"cfglint.toml": settings, "a.yaml": "epochs: 9"})
    said = scratch.run("--verbose").err
    assert "skipped the invariant `epohcs > 1`" in said
    assert "`epochs > 1`" not in said
