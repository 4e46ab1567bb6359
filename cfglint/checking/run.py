"""A whole run: every folder, on as many cores as pay, merged into one ordered report."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from cfglint.checking.folder import FolderCheck, Outcome
from cfglint.checking.workspace import Workspace
from cfglint.findings.diagnostic import Diagnostic

_FILES_PER_PROCESS = 40  # fewer are checked before another process could start
_MOST_PROCESSES = 8
_BATCHES_PER_PROCESS = 12

_inherited: list[Workspace] = []  # what a forked worker starts from


class Result(NamedTuple):
    diagnostics: list[Diagnostic]
    files: list[str]
    crashes: list[str]


def lint(paths: Iterable[str | os.PathLike[str]]) -> list[Diagnostic]:
    """Check files and folders under their own settings; notes are returned too.

    Raises UsageError for a missing path or bad settings, and RuntimeError if a rule crashes.
    """
    workspace = Workspace()
    result = check(workspace, workspace.find(os.fspath(path) for path in paths))
    if result.crashes:
        raise RuntimeError(result.crashes[0])
    return result.diagnostics


def check(
    workspace: Workspace,
    files: list[str],
    *,
    parallel: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Result:
    by_folder: dict[str, list[str]] = {}
    for path in files:
        by_folder.setdefault(os.path.dirname(path), []).append(path)
    folders = list(by_folder.values())
    processes = min(_cores(), len(folders), len(files) // _FILES_PER_PROCESS) if parallel else 1
    if processes > 1:
        checked = _in_parallel(workspace, folders, processes)
    else:
        checked = (FolderCheck(workspace, paths).run() for paths in folders)
    outcomes, done = [], 0
    for paths, outcome in zip(folders, checked, strict=True):
        outcomes.append(outcome)
        done += len(paths)
        progress(done, len(files))
    return Result(_merge(outcomes), files, [crash for o in outcomes for crash in o.crashes])


def _cores() -> int:
    if sys.platform != "linux":  # workers are forked, which is safe only here
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)


def _in_parallel(workspace: Workspace, folders: list[list[str]], count: int) -> Iterator[Outcome]:
    import multiprocessing
    import signal
    from concurrent.futures import ProcessPoolExecutor

    _inherited[:] = [workspace]
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(count, context, signal.signal, (signal.SIGINT, signal.SIG_DFL))
    try:
        batch = max(1, len(folders) // (count * _BATCHES_PER_PROCESS))
        yield from pool.map(_check_inherited, folders, chunksize=batch)
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _check_inherited(paths: list[str]) -> Outcome:
    return FolderCheck(_inherited[0], paths).run()


def _merge(outcomes: list[Outcome]) -> list[Diagnostic]:
    """A fault that several configs inherit is reported once, and names them."""
    merged: dict[object, Diagnostic] = {}
    presets: dict[object, dict[str, None]] = {}
    for diagnostic in (found for outcome in outcomes for found in outcome.diagnostics):
        key = diagnostic.rule, diagnostic.location[:5], diagnostic.key
        first = merged.setdefault(key, diagnostic)
        if diagnostic.severity > first.severity:
            merged[key] = diagnostic
        presets.setdefault(key, {}).update(dict.fromkeys(diagnostic.presets))
    found = [first._replace(presets=tuple(presets[key])) for key, first in merged.items()]
    used = {suppression for outcome in outcomes for suppression in outcome.used}
    for outcome in outcomes:
        found += [unused for key, unused in outcome.suppressions.items() if key not in used]
    return sorted(found, key=lambda diagnostic: diagnostic.order)
