"""`cfglint [check] [PATH...]`."""

from __future__ import annotations

import os

from cfglint import __version__
from cfglint.checking.run import check
from cfglint.cli import console
from cfglint.cli.arguments import Parser, workspace_for
from cfglint.cli.main import CLEAN, FAILURE, FINDINGS
from cfglint.findings.finding import SEVERITIES
from cfglint.report.formats import FORMATS, render
from cfglint.report.report import Report

_EPILOG = """other commands:
  cfglint explain [RULE]      list the rules, or describe one
  cfglint show FILE           print a config as the program will get it
  cfglint schema FILE         print the JSON Schema that applies to a config

exit status: 0 nothing to report, 1 findings, 2 bad usage or a failure of cfglint"""


def _parser() -> Parser:
    parser = Parser("cfglint", "Find faults in machine-learning configs.", _EPILOG)
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: this folder)")
    add("--version", action="version", version=f"cfglint {__version__}")
    add("--format", choices=FORMATS, help="default: text, or github in GitHub Actions")
    add("--color", choices=("auto", "always", "never"), default="auto")
    parser.add_list("--select", "RULES", "run only these rules")
    parser.add_list("--ignore", "RULES", "do not run these rules")
    parser.add_list("--severity", "RULE=LEVEL", "change a rule's severity")
    parser.add_list("--exclude", "GLOB", "skip these files")
    add("--force-exclude", action="store_true", help="skip excluded files even when named")
    add("--min-severity", choices=SEVERITIES, help="the lowest shown (default: warning)")
    add("--fail-on", choices=SEVERITIES, help="the lowest that fails (default: warning)")
    add("--exit-zero", action="store_true", help="exit with 0 even if there are findings")
    parser.add_settings_flags()
    return parser


def main(arguments: list[str]) -> int:
    options = _parser().read(arguments)
    workspace = workspace_for(options)
    files = workspace.find(options.paths or ["."], force_exclude=options.force_exclude)
    result = check(workspace, files, parallel=True)

    report = Report([], [], len(result.files), console.wants_colour(options.color))
    failed = False
    for found in result.diagnostics:
        settings = workspace.settings_of(found.location.path)
        fails = found.severity >= settings.fail_on
        is_shown = found.severity >= settings.min_severity
        (report.diagnostics if is_shown else report.hidden).append(found)
        failed |= fails
    console.show(render(options.format or _default_format(), report))
    for crash in result.crashes:
        console.complain(crash)
    return FAILURE if result.crashes else FINDINGS if failed and not options.exit_zero else CLEAN


def _default_format() -> str:
    return "github" if os.environ.get("GITHUB_ACTIONS") == "true" else "text"
