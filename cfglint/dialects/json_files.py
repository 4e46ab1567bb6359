"""Tells a JSON config from the datasets and tokenizers around it, without parsing those."""

from __future__ import annotations

import os
import re
from functools import cache

from cfglint.dialects import data
from cfglint.dialects.recognise import recognise
from cfglint.project.project import Project

_LARGEST_CONFIG = 256 * 2**10
_OPENS_A_LIST = rb"(?:\xef\xbb\xbf)?\s*\["


def is_json_config(path: str, project: Project) -> bool:
    """Whether a dialect that lists `json` keys recognises the file, or would but for its syntax."""
    if not _keys() or (path not in project.unsaved and os.path.getsize(path) > _LARGEST_CONFIG):
        return False
    content = project.read(path)
    if re.match(_OPENS_A_LIST, content) or not re.search(rb'"(?:%b)"\s*:' % _keys(), content):
        return False
    parsed = project.parse(path)
    documents = parsed.source.documents
    return "json" in recognise(documents[0]).fields if documents else not parsed.template


@cache
def _keys() -> bytes:
    described = (data.load(f"dialects/{name}") for name in data.names_in("dialects"))
    keys = {re.escape(key) for fields in described for key in fields.get("json", ())}
    return "|".join(sorted(keys)).encode()
