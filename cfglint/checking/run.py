"""A whole run: every folder, on as many cores as pay, merged into one ordered report."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from cfglint.checking.folder import Crash, FolderCheck, Outcome
from cfglint.checking.workspace import Workspace
from cfglint.findings.diagnostic import Diagnostic
from cfglint.spelling import listed

if TYPE_CHECKING:
    from cfglint.checking.change import Earlier

_FILES_PER_PROCESS = 40  # fewer are checked before another process could start
_MOST_PROCESSES = 8
_BATCHES_PER_PROCESS = 12

_inherited: list[FolderCheck] = []  # what a forked worker starts from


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
    return without_baselined(result.diagnostics, workspace)


def without_baselined(diagnostics: list[Diagnostic], workspace: Workspace) -> list[Diagnostic]:
    if not any(workspace.settings_of(d.location.path).get("baseline") for d in diagnostics):
        return diagnostics
    from cfglint.checking.baseline import not_in_baseline

    return not_in_baseline(diagnostics, workspace)


def check(
    workspace: Workspace,
    files: list[str],
    *,
    parallel: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
    earlier: Earlier | None = None,
) -> Result:
    by_folder: dict[str, list[str]] = {}
    for path in files:
        by_folder.setdefault(os.path.dirname(path), []).append(path)
    folders = [FolderCheck(workspace, paths, earlier) for paths in by_folder.values()]
    processes = min(_cores(), len(folders), len(files) // _FILES_PER_PROCESS) if parallel else 1
    done = 0

    def advance(count: int = 1) -> None:
        nonlocal done
        done += count
        progress(done, len(files))

    if processes > 1:
        outcomes = _in_parallel(folders, processes, advance)
    else:
        outcomes = [folder.run(advance) for folder in folders]
    crashes = _describe([crash for outcome in outcomes for crash in outcome.crashes])
    return Result(_merge(outcomes, trust_silence=not crashes), files, crashes)


def _cores() -> int:
    if sys.platform != "linux":  # workers are forked, which is safe only here
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_PROCESSES)


def _in_parallel(
    folders: list[FolderCheck], count: int, advance: Callable[[int], None]
) -> list[Outcome]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    _inherited[:] = folders
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _die_quietly)
    try:
        batch = max(1, len(folders) // (count * _BATCHES_PER_PROCESS))
        checked = pool.map(_check_inherited, range(len(folders)), chunksize=batch)
        outcomes = []
        for folder, outcome in zip(folders, checked, strict=True):
            outcomes.append(outcome)
            advance(len(folder.paths))
        return outcomes
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
        _inherited.clear()


def _die_quietly() -> None:
    """On an interrupt, only the parent has something to say."""
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _check_inherited(index: int) -> Outcome:
    return _inherited[index].run()


def _describe(crashes: list[Crash]) -> list[str]:
    """One line for each culprit, however many files it failed on."""
    by_culprit: dict[str, dict[str, str]] = {}
    for culprit, path, error in crashes:
        by_culprit.setdefault(culprit, {}).setdefault(os.path.relpath(path), error)
    return [
        f"{culprit} failed on {listed(errors, most=3)}: {next(iter(errors.values()))}"
        for culprit, errors in by_culprit.items()
    ]


def _merge(outcomes: list[Outcome], *, trust_silence: bool) -> list[Diagnostic]:
    """A fault that several configs inherit is reported once, and names them.

    After a crash a rule's silence proves nothing, so no suppression is called unused.
    """
    merged: dict[object, Diagnostic] = {}
    presets: dict[object, dict[str, None]] = {}
    for diagnostic in (found for outcome in outcomes for found in outcome.diagnostics):
        key = diagnostic.rule, diagnostic.location[:5], diagnostic.key
        first = merged.setdefault(key, diagnostic)
        if diagnostic.severity > first.severity:
            merged[key] = diagnostic
        if diagnostic.edit != first.edit:  # what suits one config would not suit the other
            merged[key] = merged[key]._replace(edit=None)
        presets.setdefault(key, {}).update(dict.fromkeys(diagnostic.presets))
    found = [first._replace(presets=tuple(presets[key])) for key, first in merged.items()]
    used = {suppression for outcome in outcomes for suppression in outcome.used}
    for outcome in outcomes if trust_silence else ():
        found += [unused for key, unused in outcome.suppressions.items() if key not in used]
    return sorted(found, key=lambda diagnostic: diagnostic.order)
