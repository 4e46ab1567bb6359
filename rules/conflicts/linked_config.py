import os
from collections.abc import Iterator

from cfglint import Config, Finding, Severity, Value, rule
from cfglint.compose.values import Tree
from cfglint.project.walk import ancestors, is_inside
from cfglint.spelling import did_you_mean
from cfglint.syntax.scalars import LOADERS, UNKNOWN


@rule("linked-config", Severity.ERROR)
def linked_file_agrees(config: Config) -> Iterator[Finding]:
    """A trainer's config and the DeepSpeed file that it names must agree.

    The trainer stops at any value that both files set differently, sometimes only once the model
    has loaded. The named file must also exist, if its folder does.

    Bad:

        # file: train.yaml
        output_dir: out
        per_device_train_batch_size: 4
        deepspeed: zero2.json
        # file: zero2.json
        {"train_micro_batch_size_per_gpu": 8, "zero_optimization": {"stage": 2}}

    Good:

        # file: zero2.json
        {"train_micro_batch_size_per_gpu": "auto", "zero_optimization": {"stage": 2}}
    """
    project = config.file.project
    for link in config.dialect.fields.get("links", ()):
        named = config.get(link["key"])
        if named is None or not named.text or "\0" in named.text:
            continue
        above = list(ancestors(os.path.dirname(config.file.path)))
        folders = [folder for folder in reversed(above) if is_inside(folder, project.root)]
        paths = [os.path.normpath(os.path.join(folder, named.text)) for folder in folders]
        path = next(filter(project.has_file, paths), None)
        if path is None:
            yield from _missing(named, [path for path in paths if project.holds(path)])
            continue
        for document in project.parse(path).source.documents[:1]:
            linked = Tree(document, LOADERS["json"]).root
            for their_key, our_key in link["same"].items():
                ours, theirs = config.get(our_key), linked.get(their_key)
                if ours and theirs and _differ(ours, theirs):
                    yield Finding(
                        ours,
                        f"`{our_key}` is {ours}, but {named.text} sets `{their_key}` to {theirs}",
                        related=[theirs],
                        help=link["help"],
                    )


def _differ(ours: Value, theirs: Value) -> bool:
    if any(side.data in (None, UNKNOWN, "auto") for side in (ours, theirs)):
        return False
    if isinstance(ours.data, bool) and isinstance(theirs.data, bool):
        return ours.data != theirs.data
    # Below 1, a count of steps is unset or a share of the run.
    is_count = isinstance(theirs.data, int) and theirs.data >= 1
    if ours.number is None or theirs.number is None or (is_count and ours.number < 1):
        return False
    return ours.number != theirs.number


def _missing(named: Value, paths: list[str]) -> Iterator[Finding]:
    folder = next((os.path.dirname(p) for p in paths if os.path.isdir(os.path.dirname(p))), None)
    written_folder, name = os.path.split(str(named))
    if folder and written_folder and os.access(folder, os.R_OK):
        yield Finding(named, f"{named} does not exist", help=did_you_mean(name, os.listdir(folder)))
