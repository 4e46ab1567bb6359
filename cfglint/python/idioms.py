"""What a program does with its config, told from the idioms in its text.

A pattern is tried at every offset of files of any size. So that this takes linear time, a repeat
that could run over the pattern's own start is bounded.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from cfglint.project.python_text import Place
from cfglint.python.application import Application

_SAME_LINE = r".{0,300}"
_CONFIG = r"(?:cfg|conf|config|hparams|args|opt)"
_WHOLE_CONFIG = r"(?:self\.)?_?(?:cfg|conf|config)\s*[,)]"  # as an argument
_VAGUE_NAMES = ("config", "cfg", "params", "args")


def unpacks(program: Application, path: tuple[str, ...]) -> bool:
    """The block at the end of a path is passed on: `Adam(**cfg.optimizer)`."""
    if not path:
        return False
    telling = path[-2:] if path[-1] in _VAGUE_NAMES else path[-1:]
    name = r"\W+".join(map(re.escape, telling))
    return bool(program.search(path[-1], rf"""\*\*[\w.(\["'\]]*\b{name}\w*["'\])]*[,)}}\s]"""))


def hands_on(program: Application, paths: Iterable[str]) -> bool:
    """One of the files has `f(**cfg)`, `f(**vars(cfg))` or `from_dict(cfg)`."""
    pattern = rf"(?:\*\*|from_dict\()\s*(?:[\w.]+\(\s*)?{_WHOLE_CONFIG}"
    return bool(program.text.first_match(pattern, paths))


def calls_with_every_key(program: Application, paths: Iterable[str]) -> bool:
    """One of the files has `f(**cfg)` or `instantiate(cfg)`."""
    pattern = rf"\*\*{_WHOLE_CONFIG}|instantiate\((?:cfg|config)\s*[,)]"
    return bool(program.text.first_match(pattern, paths))


def sifts_by_signature(program: Application) -> bool:
    """`vars(cfg)`, and a few lines on `signature(f)`, to pick the keys that `f` takes."""
    as_dictionary = rf"(?:to_container|vars|dict)\({_CONFIG}\b"
    pattern = rf"{as_dictionary}(?:{_SAME_LINE}\n){{1,6}}{_SAME_LINE}signature\("
    return bool(program.search("signature(", pattern))


def removes(program: Application, key: str, owner: str) -> bool:
    """An argument is taken out or looked at before the call: `pop("key")`, `del cfg.key`."""
    through_owner = rf"""{re.escape(owner)}\w{{0,40}}["'\]]{{0,4}}(?:\.get\(|\[|\.)"""
    pattern = rf"""(?:pop\(\s*|del [\w.]+\[?|{through_owner}|!= )["']?{re.escape(key)}\b"""
    return bool(program.search(key, pattern))


def supplies(program: Application, key: str) -> bool:
    """`key=3` in a call, but not `key=cfg.key`."""
    name = re.escape(key)
    return bool(program.search(f"{key}=", rf"\b{name}=(?![\w.]*\b{name}\b)"))


def refusal_of(program: Application, key: str) -> Place | None:
    """`if cfg.key: raise`."""
    pattern = rf"""if [\w.]+(?:\(["'])?\b{re.escape(key)}\b{_SAME_LINE}:\s+raise"""
    return program.search(key, pattern)


def replaces_dashes(program: Application) -> bool:
    return bool(program.search("replace(", r"""replace\(\s*["']-["'],\s*["']_["']"""))


def leaves_as_text(program: Application, key: str) -> bool:
    """Configs are read by plain PyYAML, and nothing makes a number of this key."""
    if not program.has("pyyaml") or program.has("converts"):
        return False
    converts_any = r"float\((?:v|x|val|value|\w+\[k\w*\])\)"
    if program.text.first_match(converts_any, program.files("traits", "pyyaml")):
        return False
    name = re.escape(key.replace("-", "_"))
    return not program.search(
        key, rf"""(?:float|eval)\(\s*[\w.\["'\]]*(?:\.get\(["'])?\b{name}\b"""
    )


def expects_text(program: Application, key: str, text: str) -> bool:
    """The key is compared with this text, tested for being a `str`, split or evaluated."""
    name = re.escape(key)
    tested = rf"""{name}\b.{{0,40}}(?:["']{re.escape(text)}["']|, str\b|\.split\()"""
    return bool(program.search(key, rf"{tested}|eval\({_SAME_LINE}\b{name}\b"))


def use_as_argument(program: Application, key: str) -> Place | None:
    """`f(key=cfg.key)` or `f(lr=cfg["key"])`, with nothing done to the value."""
    return program.search(key, rf"""\b(?:lr|{re.escape(key)})=[\w.\[\]"']+{_read(key)}\s*[,)]""")


def comparison_with_none(program: Application, key: str, owner: str) -> Place | None:
    """`owner.key is None`; at the top level, there is no owner but the config."""
    holder = rf"""\b{re.escape(owner)}["'\]]*""" if owner else _CONFIG
    return program.search(key, rf"{holder}{_read(key)} is (?:not )?None")


def may_know_none_as_text(program: Application) -> bool:
    """`"None"` is written anywhere, or text is evaluated."""
    return bool(program.search("one", r"""["'][Nn]one["']|\beval\(\w|literal_eval"""))


def turns_text_into_none(program: Application) -> bool:
    """`text.lower() == "none"` or `value == "None"`."""
    pattern = r"""lower\(\) (?:==|in) [(\[]?["']none["']|\b(?:v|val|value) == ["']None["']"""
    return bool(program.search("one", pattern))


def opens_tree(program: Application) -> bool:
    return bool(program.search("set_new_allowed", r"set_new_allowed\(True"))


def lets_library_extend_tree(program: Application) -> bool:
    """`add_x_config(cfg)` is called, and the program does not define it."""
    text = b"".join(map(program.text.source, program.containing("add_")))
    called = set(re.findall(rb"(add_\w{1,80})\((?:cfg|_C|config)\)", text))
    return not called.issubset(re.findall(rb"def (add_\w+)\(", text))


def _read(key: str) -> str:
    """The end of `cfg["key"]` or `cfg.key`."""
    name = re.escape(key)
    return rf"""(?:\[["']{name}["']\]|\.{name}\b)"""
