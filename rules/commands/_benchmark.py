"""The parts of a benchmark: a command, its parameters, and the metrics read from its output."""

from cfglint import Config, Value
from cfglint.syntax.builder import unknown_bases
from cfglint.syntax.nodes import Mapping, Scalar


def is_benchmark(config: Config) -> bool:
    return "commands" in config.dialect.traits


def command_of(config: Config) -> Scalar | None:
    """As written: its `$VARIABLES` and `{placeholders}` are the runner's, not OmegaConf's."""
    command = config.get("cmd") if is_benchmark(config) else None
    return command.node if command and isinstance(command.node, Scalar) else None


def is_whole(config: Config) -> bool:
    """False where an undefined alias may hold more of it."""
    node = config.root.node
    parts = (config.get(name) for name in ("parameters", "data", "derived"))
    is_merged = isinstance(node, Mapping) and not unknown_bases(node)
    return is_merged and all(part.known for part in parts if part)


def parameters_of(config: Config) -> list[str]:
    """The keys of a mapping, or the first row of a table."""
    parameters = config.get("parameters")
    if parameters and parameters.is_list:
        return [str(name) for name in parameters.select("0.*")]
    return _names(parameters)


def metrics_of(config: Config) -> list[str]:
    return _names(config.get("data")) + _names(config.get("derived"))


def _names(block: Value | None) -> list[str]:
    return [child.name for child in block.children] if block and block.is_mapping else []
