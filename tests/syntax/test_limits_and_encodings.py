import codecs
import os

import pytest

from cfglint.syntax.parse import MAX_BYTES

FAULTY = "# \u8bad\u7ec3\nlr: 0.1\nlr: 0.2\n"


def alias_bomb(levels):
    rows = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, levels)]
    return "\n".join(["a0: &a0 [x]", *rows])


REFUSED = {
    "large.yaml": (lambda: b"#" * (MAX_BYTES + 1), "10 MiB"),
    "deep.yaml": (lambda: b"[" * 100_000, "200 levels"),
    "dashes.yaml": (lambda: b"- " * 201 + b"x", "200 levels"),
    "deep.json": (lambda: b"[" * 100_000, "200 levels"),
    "wide.yaml": (lambda: b"[" + b"1," * 1_100_000 + b"1]", "1,000,000 nodes"),
    "wide.json": (lambda: b"[" + b"1," * 1_100_000 + b"1]", "1,000,000 nodes"),
    "bomb.yaml": (lambda: alias_bomb(12).encode(), "1,000,000 nodes"),
    "loop.yaml": (lambda: b"a: &a [*a]", "inside its own anchor"),
    "binary.yaml": (lambda: b"\x80\x02\0\0", "binary"),
    "notepad.yaml": (lambda: FAULTY.encode("utf-16"), "UTF-16"),
    "latin.yaml": (lambda: "name: caf\u00e9\n".encode("latin-1"), "not UTF-8"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_its_cause_and_other_files_are_checked(lint, name):
    content, cause = REFUSED[name]
    refusal, other = lint({name: content(), "z.yaml": FAULTY}, name, "z.yaml")
    assert refusal["rule"] == "syntax"
    assert cause in refusal["message"]
    assert other["rule"] == "duplicate-key"


def test_nesting_through_aliases_counts(lint):
    rows = [f"a{n}: &a{n} {'[' * 50}*a{n - 1}{']' * 50}" for n in range(1, 6)]
    [finding] = lint("\n".join(["a0: &a0 x", *rows]))
    assert "200 levels" in finding["message"]


@pytest.mark.parametrize(
    "text",
    [
        "lr: " + "[" * 199 + "]" * 199,
        alias_bomb(5),
        f"hidden_size: {'9' * 100_000}\nnum_attention_heads: 7\n",
    ],
    ids=["deep", "aliases", "huge integer"],
)
def test_input_within_the_limits_is_read(found, text):
    assert found(text) == []


@pytest.mark.parametrize("parser", ["auto", "ruamel"])
@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(lint, parser, mark, line_end):
    content = mark + FAULTY.replace("\n", line_end).encode()
    [finding] = lint({"my runs/Base.YML": content}, "--parser", parser)
    assert (finding["path"], finding["line"], finding["column"]) == ("my runs/Base.YML", 3, 1)


def test_a_wrong_byte_is_located(found):
    assert found({"config.yaml": b"a: 1\nb: caf\xe9\n"}) == [("syntax", 2)]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_never_opened(lint):
    os.mkfifo("pipe.yaml")
    assert lint({}) == []
    assert "not a regular file" in lint({}, "pipe.yaml")[0]["message"]
