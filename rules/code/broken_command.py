from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from cfglint import Config, Finding, Fix, Severity, rule
from cfglint.project.walk import ancestors
from cfglint.spelling import Names, did_you_mean, is_typo, listed
from cfglint.syntax.commands import Flag, split_command
from cfglint.syntax.nodes import Mapping, Scalar

from ..commands._benchmark import command_of, is_benchmark
from ._variants import expansions, working_folder

if TYPE_CHECKING:
    from cfglint.python.command_line import CommandLine

_PRESET_FLAGS = ("--config", "--cfg")
_FILE_KEYS = ("requirements_file", "requirements_path", "required_apt_packages_path", "notebook")


@rule("broken-command", Severity.ERROR)
def command_can_start(config: Config) -> Iterator[Finding]:
    """A benchmark's script, flags, preset and files must exist.

    The flags are those of the argparse parsers in the script and the modules that it imports.
    Where flags may also come from a library, only near misses are reported. `--config NAME` and
    `--cfg NAME` must name a preset in a file that the script loads. Every combination of the
    benchmark's parameters is checked.

    Bad:

        # file: train.py
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("--steps", type=int)
        parser.parse_args()
        # file: benchmarks.yml
        short_run:
          cmd: python train.py --iterations 10
          data:
            loss: {regexp: 'loss: (.*)'}

    Good:

        # file: benchmarks.yml
        short_run:
          cmd: python train.py --steps 10
          data:
            loss: {regexp: 'loss: (.*)'}
    """
    written = command_of(config)
    if written is None or (folder := working_folder(config)) is None:
        return
    command = split_command(written)
    leaves_folder = any(word.text in ("cd", "pushd", "docker") for word in command.launcher)
    if command.script is None or command.is_module or leaves_folder:
        return
    project = config.file.project
    for name in expansions(command.script.text, config):
        script = os.path.normpath(os.path.join(folder, name))
        if project.has_file(script):
            line = _command_line(script, config)
            for flag in command.flags:
                yield from _flag_faults(flag, line, config)
        elif project.holds(script) and not _is_made_first(config):
            beside = (os.path.relpath(it, folder) for it in project.files if it.startswith(folder))
            mend = did_you_mean(name, (it for it in beside if it.endswith(".py")))
            yield Finding(command.script.span, f"the script {name} does not exist", help=mend)


@command_can_start.also
def files_exist(config: Config) -> Iterator[Finding]:
    """Runners differ in the folder that these start from, so any folder above will do."""
    if not is_benchmark(config) or (folder := working_folder(config)) is None:
        return
    project = config.file.project
    for value in filter(None, map(config.get, _FILE_KEYS)):
        name = value.text if isinstance(value.node, Scalar) else None
        if name and not os.path.isabs(name) and expansions(name, config) == [name]:
            paths = (os.path.join(above, name) for above in ancestors(folder))
            if not any(map(project.has_file, paths)):
                message = f"{name} is neither beside this file nor in a folder above it"
                yield Finding(value, message, severity=Severity.WARNING)


def _is_made_first(config: Config) -> bool:
    return any(
        re.search(r"clone|wget|curl", str(it)) for it in config.root.select("pre_run_commands.*")
    )


def _command_line(script: str, config: Config) -> CommandLine:
    from cfglint.python.codebase import codebase
    from cfglint.python.command_line import CommandLine

    code = codebase(config.file.project, config.file.settings)
    if script not in code.command_lines:
        code.command_lines[script] = CommandLine(script, code)
    return code.command_lines[script]


def _flag_faults(flag: Flag, line: CommandLine, config: Config) -> Iterator[Finding]:
    script, locate = os.path.basename(line.script), line.code.modules.locate
    if not line.takes(flag.name) and expansions(flag.name, config) == [flag.name]:
        yield from _unknown(flag, line)
    options = line.flags.get(flag.name, [])
    for word in flag.values[:1]:
        for text in expansions(word.text, config):
            choices = [str(choice) for it in options for choice in it.get("choices", ())]
            is_limited = options and all("choices" in it for it in options)
            if is_limited and text not in choices and not re.fullmatch(r"[\d.]*\.\d*", text):
                yield Finding(
                    word.span,
                    f"{script} takes {listed(choices, 'or')} for `{flag.name}`, not `{text}`",
                    help=did_you_mean(text, choices),
                    related=[locate(options[0]["place"])],
                )
            elif flag.name in _PRESET_FLAGS and (fault := _no_preset(text, line)):
                yield Finding(word.span, fault[0], help=fault[1])


def _unknown(flag: Flag, line: CommandLine) -> Iterator[Finding]:
    names = Names(line.flags)
    meant = names.closest(flag.name) if line.is_closed else next(iter(names.typos(flag.name)), None)
    if line.flags and (line.is_closed or (meant and not line.code.text.mentions(flag.name))):
        shown = line.flags[meant or next(iter(line.flags))][0]["place"]
        yield Finding(
            flag.span,
            f"{os.path.basename(line.script)} has no flag `{flag.name}`",
            help=meant and f"did you mean `{meant}`?",
            related=[line.code.modules.locate(shown)],
            severity=None if line.is_closed else Severity.WARNING,
            fix=Fix(flag.span, meant) if meant and is_typo(flag.span.written, meant) else None,
        )


def _no_preset(name: str, line: CommandLine) -> tuple[str, str | None] | None:
    """The message and the help, if the flag plainly takes a preset and this is none."""
    project = line.code.project
    if "/" in name or re.search(r"\.(?:ya?ml|json|py|toml|gin)$", name) or line.mentions(name):
        return None
    sources = [project.parse(path).source for path in line.config_files]
    if not all(source.documents for source in sources):
        return None
    tops = [it for source in sources for it in source.documents if isinstance(it, Mapping)]
    groups = [it for top in tops for _, it in top.entries.values() if isinstance(it, Mapping)]
    presets = [
        key
        for block in tops + groups
        for key, (_, it) in block.entries.items()
        if isinstance(it, Mapping)
    ]
    stems = (os.path.splitext(os.path.basename(path))[0] for path in project.files)
    if name in presets or name in stems:
        return None
    mend = did_you_mean(name, presets)
    defaults = (it.get("default") for flag in _PRESET_FLAGS for it in line.flags.get(flag, ()))
    if mend is None and not any(default in presets for default in defaults):
        return None
    files = listed(dict.fromkeys(os.path.basename(path) for path in line.config_files), "or")
    return f"there is no preset `{name}` in {files}", mend
