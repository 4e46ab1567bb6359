"""Extracts the keys that a script reads on every run, and fails without.

The config is followed from where it is loaded through the script's own functions. Whatever lies
under a condition, a loop or a `try` is left out.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import Any, NamedTuple

from cfglint.python.ast_queries import (
    Function,
    assignment,
    dotted,
    last_name,
    scalar,
    statements,
    text_of,
)

_LOADS = ("load", "safe_load", "full_load")
_LOADERS = ("yaml", "omegaconf")
_ENTRIES = ("main", "parse", "hydra_runner")
_CHANGES = ("update", "merge_with", "merge_with_cli", "merge_with_dotlist", "open_dict")
_BRANCHES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_MOST_CALLS = 200


class Held(NamedTuple):
    """A part of the config that was loaded at line `origin`."""

    origin: int
    path: tuple[str, ...] = ()


Scope = dict[str, Held]


def demands(tree: ast.Module, source: bytes) -> list[dict[str, Any]]:
    """For each config that is loaded, the dotted keys that it must have, with their lines."""
    run = _Run(tree)
    run.follow(tree.body, {})
    called = {last_name(node) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    return [] if run.is_changed or "open_dict" in called else list(run.reads.values())


class _Run:
    def __init__(self, tree: ast.Module) -> None:
        self.reads: dict[int, dict[str, int]] = {}
        self.is_changed = False
        self._calls = 0
        self._attributes: Scope = {}  # those of `self`
        self._functions: dict[str, list[Function]] = {}
        for node in statements(tree.body, nested=True):
            if isinstance(node, Function):
                self._functions.setdefault(node.name, []).append(node)
            elif isinstance(node, ast.ClassDef):
                methods = (it for it in node.body if isinstance(it, Function))
                self._functions[node.name] = [it for it in methods if it.name == "__init__"]

    def follow(self, body: Iterable[ast.stmt], scope: Scope) -> bool:
        """Whether the end is surely reached."""
        for node in body:
            if isinstance(node, ast.With) or _is_main_guard(node):
                for item in getattr(node, "items", ()):
                    self._evaluate(item.context_expr, scope)
                if not self.follow(getattr(node, "body", ()), scope):
                    return False
            elif isinstance(node, ast.Expr | ast.Return | ast.Assign | ast.AnnAssign):
                held = self._evaluate(node.value, scope)
                for target in assignment(node)[0]:
                    self._bind(target, held, scope)
            elif not isinstance(node, Function | ast.ClassDef) and not self._skip(node, scope):
                return False
        return True

    def _skip(self, node: ast.stmt, scope: Scope) -> bool:
        self._evaluate(getattr(node, "test", None) or getattr(node, "iter", None), scope)
        for inner in statements([node]):
            for target in assignment(inner)[0]:
                self._bind(target, None, scope)
            call = inner.value if isinstance(inner, ast.Expr) else None
            self._note_change(call, scope)
            status = scalar(call.args[0]) if isinstance(call, ast.Call) and call.args else 0
            if isinstance(inner, ast.Return) or (last_name(call) == "exit" and status in (0, ...)):
                return False
        return True

    def _bind(self, target: ast.expr, held: Held | None, scope: Scope) -> None:
        for item in getattr(target, "elts", ()):
            self._bind(item, None, scope)
        name = dotted(target)
        if isinstance(target, ast.Subscript) and text_of(target.slice) is None:
            self.is_changed |= dotted(target.value) in scope
        home = self._attributes if name.startswith("self.") else scope
        if held and name:
            home[name] = held
        else:
            home.pop(name, None)

    def _evaluate(self, node: ast.AST | None, scope: Scope) -> Held | None:
        if node is None or isinstance(node, _BRANCHES):
            return None
        if held := scope.get(dotted(node)) or self._attributes.get(dotted(node)):
            return held
        if isinstance(node, ast.Call):
            return self._call(node, scope)
        if isinstance(node, ast.Attribute | ast.Subscript):
            owner = self._evaluate(node.value, scope)
            key = node.attr if isinstance(node, ast.Attribute) else text_of(node.slice)
            if owner is None or key is None:
                return None
            path = (*owner.path, key)
            self.reads.setdefault(owner.origin, {}).setdefault(".".join(path), node.lineno)
            return Held(owner.origin, path)
        if isinstance(node, ast.IfExp | ast.BoolOp):
            self._evaluate(node.test if isinstance(node, ast.IfExp) else node.values[0], scope)
        else:
            for child in ast.iter_child_nodes(node):
                self._evaluate(child, scope)
        return None

    def _call(self, call: ast.Call, scope: Scope) -> Held | None:
        owner = self._evaluate(getattr(call.func, "value", None), scope)
        self._note_change(call, scope)
        given = [self._evaluate(argument, scope) for argument in call.args]
        named = {keyword.arg: self._evaluate(keyword.value, scope) for keyword in call.keywords}
        if last_name(call) in _LOADS and dotted(call.func).lower().startswith(_LOADERS):
            return Held(call.lineno)
        functions = self._functions.get(last_name(call), [])
        self._calls += len(functions) == 1
        if len(functions) == 1 and owner is None and self._calls < _MOST_CALLS:
            function = functions[0]
            names = [it.arg for it in function.args.args if it.arg not in ("self", "cls")]
            if not given and any(last_name(it) in _ENTRIES for it in function.decorator_list):
                given = [Held(function.lineno)]
            passed = dict(zip(names, given, strict=False)) | named
            self.follow(function.body, {name: it for name, it in passed.items() if name and it})
        return None

    def _note_change(self, call: ast.expr | None, scope: Scope) -> None:
        if isinstance(call, ast.Call) and last_name(call) in _CHANGES:
            names = (dotted(it).partition(".")[0] for it in (call.func, *call.args[:1]))
            self.is_changed |= any(name in scope for name in names)


def _is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and dotted(getattr(node.test, "left", None)) == "__name__"
