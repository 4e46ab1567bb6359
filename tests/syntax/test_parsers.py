import json
import random

import pytest
import yaml

from cfglint.syntax.nodes import Mapping, Opaque, Scalar, Sequence, Source
from cfglint.syntax.parse import parse_text
from cfglint.syntax.scalars import LOADERS, read

TEXTS = ["adam", "two words", "1e-4", "no", "", "a: b", "# c", "it's", "\u5b66\U0001f680", "x\ny\n"]
SPELLINGS = "1e-4 1.0e4 1.0e-4 1.e-4 .5 -.5 010 08 0o10 0x1F 0b11 1_000 1:30 yes Off y None ~ -.inf"
SCALARS = [*TEXTS, "word " * 30, 0, -7, 10**12, 0.5, 1e-9, True, None]


def random_data(rng, shared, depth=0):
    kind = rng.random() if depth else 0
    if depth > 3 or kind > 0.55:
        return rng.choice(shared if shared and kind > 0.92 else SCALARS)
    children = [random_data(rng, shared, depth + 1) for _ in range(rng.randrange(5))]
    keys = rng.sample(["lr", "b c", "\u00e9", "1", "--flag", "on"], len(children))
    shared.append(dict(zip(keys, children, strict=True)) if kind < 0.35 else children)
    return shared[-1]


def random_yaml(rng):
    documents = [random_data(rng, []) for _ in range(rng.choice([1, 1, 2]))]
    text = yaml.safe_dump_all(
        documents,
        default_flow_style=rng.choice([False, False, True, None]),
        default_style=rng.choice([None, None, None, '"', "|", ">"]),
        indent=rng.choice([2, 4]),
        width=rng.choice([30, 80]),
        line_break=rng.choice(["\n", "\r\n"]),
        allow_unicode=rng.random() < 0.8,
    )
    return documents, text


def shape(node):
    if isinstance(node, Mapping):
        content = [(shape(key), shape(value)) for key, value in node.pairs]
    elif isinstance(node, Sequence):
        content = [shape(item) for item in node.items]
    else:
        content = (node.text, node.plain) if isinstance(node, Scalar) else None
    return type(node), node.start, node.end, content


def data(node):
    if isinstance(node, Mapping):
        return {name: data(value) for name, (_, value) in node.entries.items()}
    if isinstance(node, Sequence):
        return [data(item) for item in node.items]
    return read(node, LOADERS["pyyaml"])


def documents_of(text, parser="auto", name="config.yaml"):
    parsed = parse_text(Source(name, text), parser)
    assert not (parsed.fault or parsed.refusal or parsed.template), text
    return parsed.source.documents


def test_both_parsers_build_the_same_tree_and_it_means_what_pyyaml_says():
    rng = random.Random(1)
    for _ in range(150):
        expected, text = random_yaml(rng)
        fast, reference = documents_of(text), documents_of(text, "ruamel")
        assert list(map(shape, fast)) == list(map(shape, reference)), text
        assert list(map(data, fast)) == expected, text


def test_json_is_read_as_python_reads_it_with_exact_spans():
    rng = random.Random(2)
    for _ in range(150):
        expected = random_data(rng, [])
        text = json.dumps(
            expected, indent=rng.choice([None, 2, "\t"]), ensure_ascii=rng.random() < 0.5
        )
        [root] = documents_of(text, name="config.json")
        assert data(root) == expected
        for key, value in root.pairs:
            assert json.loads(value.written) == expected[json.loads(key.written)]


@pytest.mark.parametrize("name", ["config.yaml", "config.json"])
def test_damaged_text_is_read_or_refused_within_the_file(name):
    rng = random.Random(3)
    refused = 0
    for _ in range(300):
        text = json.dumps(random_data(rng, [])) if "json" in name else random_yaml(rng)[1]
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice("[]{}:,\"'&*!|>%\t\n\\") + text[at + rng.randrange(3) :]
        if fault := parse_text(Source(name, text)).fault:
            refused += 1
            assert 0 <= fault.span.start <= len(text)
    assert refused > 50


@pytest.mark.parametrize("parser", ["auto", "ruamel"])
def test_merge_keys_follow_pyyaml(parser):
    text = (
        "a: &a {x: 1, y: 1}\nb: &b {x: 2, z: 2}\nlisted: {y: 0, <<: [*a, *b]}\nquoted: {'<<': 1}\n"
    )
    assert data(documents_of(text, parser)[0]) == yaml.safe_load(text)


@pytest.mark.parametrize("parser", ["auto", "ruamel"])
def test_foreign_tags_are_opaque(parser):
    text = "a: !!python/object/apply:eval ['1']\nb: !env HOME\nc: !!str 1\nd: !!float '2.5'\n"
    [root] = documents_of(text, parser)
    assert [type(root.get(name)) for name in "ab"] == [Opaque, Opaque]
    assert [data(root.get(name)) for name in "cd"] == ["1", 2.5]


@pytest.mark.parametrize("spelling", SPELLINGS.split())
def test_a_scalar_means_what_pyyaml_makes_of_it(spelling):
    ours, theirs = data(documents_of(spelling)[0]), yaml.safe_load(spelling)
    assert (type(ours), ours) == (type(theirs), theirs)


@pytest.mark.parametrize("name", ["config.yaml", "config.json"])
def test_escaped_surrogates_become_text_that_can_be_encoded(name):
    [root] = documents_of(r'["\ud83d\ude80", "a\ud800"]', name=name)
    assert data(root) == ["\U0001f680", "a\ufffd"]
