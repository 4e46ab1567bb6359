"""`cfglint schema FILE`."""

from __future__ import annotations

import json
import os

from cfglint.cli import console
from cfglint.cli.arguments import Parser, workspace_for
from cfglint.cli.main import CLEAN, FINDINGS
from cfglint.project.settings import UsageError
from cfglint.schema.export import exported


def main(arguments: list[str]) -> int:
    parser = Parser("cfglint schema", "Print the JSON Schema in force for a config.")
    parser.add_argument("file", metavar="FILE")
    parser.add_settings_flags()
    options = parser.read(arguments)
    workspace = workspace_for(options)
    if os.path.isdir(options.file):
        raise UsageError(f"{options.file} is a folder; name one config")
    file = workspace.file(workspace.find([options.file])[0])
    if file.parsed.fault:
        raise UsageError(f"{options.file} cannot be read: {file.parsed.fault.message}")
    schemas = file.schemas
    if file.schema_fault:
        raise UsageError(f"{options.file}: {file.schema_fault.message}")
    if not schemas:
        console.complain(f"no schema applies to {options.file}; name one with --schema")
        return FINDINGS
    console.show(json.dumps(exported(schemas, file.project), indent=2, default=str) + "\n")
    return CLEAN
