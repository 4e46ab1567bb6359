"""Generated config trees, composed by the real Hydra and OmegaConf and by cfglint."""

import json
import os
import random
import warnings

import pytest
import yaml
from hydra import compose, initialize_config_dir
from hydra.errors import HydraException
from omegaconf import DictConfig, ListConfig, OmegaConf
from omegaconf.errors import (
    GrammarParseError,
    InterpolationToMissingValueError,
    MissingMandatoryValue,
    OmegaConfBaseException,
    UnsupportedInterpolationType,
)

SEEDS = range(int(os.environ.get("CFGLINT_SEEDS", "40")))
GROUPS = ["net", "opt", "net/head", "exp"]
OPTIONS = ["one", "two"]
KEYS = ["a", "b", "c"]
UNKNOWN, BROKEN = "unknown", "broken"


def reference(rng):
    heads = [*KEYS, *KEYS, "net", "opt", "net.head", "pkg"]
    path = ".".join([rng.choice(heads), *rng.choices(KEYS, k=rng.choice([0, 0, 1, 1, 2]))])
    return rng.choice(
        [f"${{{path}}}"] * 3
        + [f"${{.{rng.choice(KEYS)}}}"] * 3
        + [f"${{..{rng.choice(KEYS)}}}", f"${{ {path} }}", f"\\${{{path}}}", f"${{{path}[1]}}"]
        + ["${items.0}", "${items[1]}", "${${name}}", "v${name}_${items.1}", "${mine:${name}}"]
    )


def body(rng, references, depth=0):
    def value():
        roll = rng.random()
        if roll < 0.3 and depth < 2:
            return body(rng, references, depth + 1)
        if roll > 1 - references:
            return reference(rng)
        return rng.choice([1, 2, 3, 4, 0.5, "text", True, False, None, "???", 7, 8, 9, [5, 6]])

    return {key: value() for key in rng.sample(KEYS, rng.randint(1, 3))}


def choice(rng):
    return rng.choice([*OPTIONS * 12, "one.yaml", None, None, OPTIONS, "absent"])


def entry(rng, group):
    package = rng.choice([""] * 8 + ["@pkg", "@_global_", "@_here_", "@_global_.pkg.a"])
    return {rng.choice([""] * 4 + ["optional "]) + group + package: choice(rng)}


def defaults_of(rng, group, name):
    entries = []
    if group == "":
        entries = [entry(rng, each) for each in ("net", "opt", "exp") if rng.random() < 0.9]
        entries += rng.choice([[], [], ["common"], ["opt/two@pkg"], [{"optional mix": "${opt}"}]])
    elif group == "net":
        entries = rng.choice([[], [entry(rng, "head")], ["/common"], [{"/opt@inner": "one"}]])
    elif group == "exp":
        entries = [{f"override /{g}": choice(rng)} for g in ("net", "opt") if rng.random() < 0.4]
    if name == "two" and rng.random() < 0.3 and not entries:
        entries = ["one"]
    if group == "" or rng.random() < 0.4:
        entries.insert(rng.randint(0, len(entries)), "_self_")
    return entries


def tree(rng):
    references = rng.choice([0, 0.05, 0.2])
    files = {"common.yaml": yaml.dump(body(rng, references))}
    files["mix/one.yaml"] = yaml.dump(body(rng, references))
    for group in GROUPS:
        for name in OPTIONS:
            header = rng.choice([""] * 6 + ["_global_", "pkg", "pkg.b"])
            header = "_global_" if group == "exp" else header
            entries = defaults_of(rng, group, name)
            content = ({"defaults": entries} if entries else {}) | body(rng, references)
            first = f"# @package {header}\n" if header else ""
            files[f"{group}/{name}.yaml"] = first + yaml.dump(content)
    primary = {"defaults": defaults_of(rng, "", ""), "items": [10, 11], "name": "a"}
    files["config.yaml"] = yaml.dump(primary | body(rng, references))
    return files


def launch(rng):
    some = ["net=two", "opt=one", "+net/head@pkg=two", "~opt", "name=b", "items.1=[1,x]", "nil=3"]
    some += ["+new.key=010", "+name=c", "~name", "name='1e3'", "+d={x:1e-3,y:null}"]
    return ["++run=1", *rng.sample(some, rng.choice([0, 0, 1]))]


def leaves(node, prefix=""):
    """Each value by its path: what OmegaConf gives, or why it gives nothing."""
    found = {}
    for key in node if isinstance(node, DictConfig) else range(len(node)):
        path, raw = f"{prefix}{key}", node._get_node(key)
        try:
            value = node[key]
            if not isinstance(value, DictConfig | ListConfig):
                found[path] = value
            elif not raw._is_interpolation():
                found |= leaves(value, f"{path}.")
        except (
            MissingMandatoryValue,
            InterpolationToMissingValueError,
            UnsupportedInterpolationType,
        ):
            found[path] = UNKNOWN
        except OmegaConfBaseException:
            found[path] = BROKEN
    return found


def shown(scratch, *arguments):
    run = scratch.run("show", "--format", "json", *arguments)
    found = {}

    def add(path, value):
        if isinstance(value, list | dict):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                add(f"{path}.{key}", item)
        else:
            found[path] = value

    for row in json.loads(run.out)["values"]:
        add(row["key"], row["value"] if row["known"] else UNKNOWN)
    return found, run.err


def assert_same_values(theirs, ours):
    for path, value in theirs.items():
        expected = UNKNOWN if value == BROKEN else value
        if not (ours.get(path) == UNKNOWN and isinstance(value, str) and {"{", "["} & set(value)):
            assert (path, repr(ours.get(path))) == (path, repr(expected))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_launch_composes_as_in_hydra(seed, scratch):
    rng = random.Random(seed)
    files, overrides = tree(rng), launch(rng)
    scratch.write({f"conf/{name}": text for name, text in files.items()})
    ours, faults = shown(scratch, "conf/config.yaml", *overrides)
    refused = "broken-include" in faults or "broken-override" in faults
    try:
        with (
            warnings.catch_warnings(),
            initialize_config_dir(str(scratch.root / "conf"), version_base=None),
        ):
            warnings.simplefilter("ignore")
            config = compose("config", overrides)
    except (HydraException, OmegaConfBaseException, AssertionError) as error:
        assert refused, error
        return
    assert not refused, faults
    theirs = leaves(config)
    assert_same_values(theirs, ours)
    assert {path.split(".")[0] for path in ours} <= set(config)
    assert ("broken-interpolation" in faults) == (BROKEN in theirs.values()), (faults, theirs)


@pytest.mark.parametrize("seed", SEEDS)
def test_references_resolve_as_in_omegaconf(seed, scratch):
    rng = random.Random(seed)
    content = {"items": [10, 11], "name": "a", "net": body(rng, 0.4)} | body(rng, 0.4)
    scratch.write({"config.yaml": yaml.dump({"defaults": ["_self_"]} | content)})
    ours, faults = shown(scratch, "config.yaml", "name=a")
    theirs = leaves(OmegaConf.create(content))
    assert_same_values(theirs, ours)
    assert ("broken-interpolation" in faults) == (BROKEN in theirs.values()), (faults, theirs)


def test_the_grammar_refuses_nothing_that_omegaconf_accepts():
    from cfglint.compose.interpolation import GrammarError, parse

    rng = random.Random(0)
    pieces = ["${", "${", "}", "}", "a", "b.c", ".", ":", ",", " ", "'", "[0]", "\\", "{", "$"]
    refusals = 0
    for _ in range(50 * len(SEEDS)):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        try:
            parse(text)
        except GrammarError:
            refusals += 1
            with pytest.raises(GrammarParseError):
                OmegaConf.create({"key": text})
                pytest.fail(text)
    assert refusals > len(SEEDS)
