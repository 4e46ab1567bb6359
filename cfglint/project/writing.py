"""Writes a file whole or not at all."""

from __future__ import annotations

import os
import stat
from contextlib import suppress

from cfglint.project.readers import UsageError


def write_file(path: str, data: bytes) -> None:
    """A file that exists keeps its mode and its owner, and a link to it stays a link."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
            with open(path, "wb") as stream:
                stream.write(data)
        else:
            _replace(os.path.realpath(path), data)
    except OSError as error:
        raise UsageError(f"cannot write {os.path.relpath(path)}: {error.strerror}") from None


def _replace(path: str, data: bytes) -> None:
    before = os.stat(path) if os.path.exists(path) else None
    if before and not (before.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise PermissionError(0, "it is read-only")
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".cfglint-{os.urandom(8).hex()}")
    try:
        with open(draft, "xb") as stream:
            if before:
                with suppress(AttributeError, PermissionError):
                    os.chown(draft, before.st_uid, before.st_gid)
                os.chmod(draft, stat.S_IMODE(before.st_mode))
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
