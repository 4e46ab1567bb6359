"""Whether a project uses a library's loader as it comes, or teaches it more keys."""

from __future__ import annotations

import re

from cfglint.project.project import Project
from cfglint.project.python_text import PythonText


class Loaders:
    def __init__(self, project: Project) -> None:
        self.python = project.shared(PythonText)
        self._stock: dict[str, bool] = {}

    def is_stock(self, function: str, extension: str) -> bool:
        """Whether some file calls the function, and none of those matches `extension`."""
        if function not in self._stock:
            callers = self.python.containing(f"{function}(")
            self._stock[function] = bool(callers) and not self._any_match(callers, extension)
        return self._stock[function]

    def assigns(self, key: str) -> bool:
        if not self.python.mentions(key):
            return False
        return self._any_match(self.python.containing(key), rf"""{re.escape(key)}["'\]]* ?=[^=]""")

    def _any_match(self, paths: list[str], pattern: str) -> bool:
        needle = pattern.encode(errors="replace")
        return any(re.search(needle, self.python.source(path)) for path in paths)
