"""One Hydra application: its primary configs, and how a launch would come to load each file.

Every option is visited once for each entry that can select it, so combinations are never formed.
"""

from __future__ import annotations

import heapq
import os
from collections import deque
from functools import cached_property, lru_cache, partial
from itertools import count
from typing import NamedTuple

from cfglint.compose.hydra.folder import Folder
from cfglint.compose.hydra.launch import Launch, Request, is_plain
from cfglint.compose.hydra.listing import Choice, Entry, Place
from cfglint.project.project import Project
from cfglint.project.walk import is_inside
from cfglint.syntax.nodes import Source, Span

_LAUNCHES_KEPT = 32
_MOST_MOUNTS = 6  # of one file; a group that includes itself under new names has no end


class Mount(NamedTuple):
    path: str
    place: Place
    request: Request  # a launch that loads the file here
    key: str = ""  # of the entry that selects it, instead of the group's other options
    is_guess: bool = False  # no list selects it freely, so that launch may never be made
    is_nested: bool = False  # in a subfolder of its group, which may be a group of its own

    @property
    def is_primary(self) -> bool:
        return self.path == self.request.primary


class Survey:
    """All that can be reached from some starting points."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.mounts: dict[str, list[Mount]] = {}
        self.keys: set[str] = set()
        self.includers: dict[str, set[str]] = {}  # the files that name each file
        self.groups: set[str] = set()  # the folders from which entries select
        self._queue: deque[Mount] = deque()
        self._nested: list[tuple[bool, int, int, Mount]] = []
        self._order = count()

    def start(self, mount: Mount) -> None:
        self._queue.append(mount)
        while self._queue or self._nested:
            if self._queue:
                self._visit(self._queue.popleft())
                continue
            # A file in a subfolder is an option only if no other entry claims that subfolder.
            nested = heapq.heappop(self._nested)[-1]
            others = self.mounts.get(nested.path, ())
            if all(other.place.group == nested.place.group for other in others):
                self._visit(nested)

    def _visit(self, mount: Mount) -> None:
        mounts = self.mounts.setdefault(mount.path, [])
        if len(mounts) >= _MOST_MOUNTS or any(other.place == mount.place for other in mounts):
            return
        mounts.append(mount)
        for entry in self.folder.listings.of(mount.path).entries:
            if entry.is_self:
                continue
            if entry.selectable and not entry.override:
                self._offer(entry, mount)
            for choice in entry.choices:
                named = entry.as_file(choice) if entry.many else entry
                self._include(named, named.choices[0].name, mount)

    def _include(self, entry: Entry, name: str, owner: Mount) -> None:
        path = self.folder.file(owner.place.group_of(entry), name)
        if path:
            self.includers.setdefault(path, set()).add(owner.path)
            place = owner.place.below(entry, name, self.folder.listings.of(path).header)
            key = owner.place.key_of(entry) if entry.selectable else ""
            if not entry.override:
                self._queue.appendleft(Mount(path, place, owner.request, key, owner.is_guess))

    def _offer(self, entry: Entry, owner: Mount) -> None:
        """Queue every option that an entry could be given."""
        key, group = owner.place.key_of(entry), owner.place.group_of(entry)
        # `.@name: file` borrows one neighbour; the others are not meant as its alternatives.
        is_borrowing = is_inside(owner.path, self.folder.path(group)) and "." in entry.group
        if key in self.keys or is_borrowing or not self.folder.has_group(group):
            self.keys.add(key)
            return
        self.keys.add(key)
        self.groups.add(self.folder.path(group))
        options = self.folder.options(group)
        nests_options = all("/" in name for name in options) or any(
            "/" in choice.name for choice in entry.choices
        )
        for name, path in options.items():
            listing = self.folder.listings.of(path)
            request = owner.request.choosing(key, selecting(group, name))
            place = owner.place.below(entry, name, listing.header)
            is_guess = owner.is_guess or entry.is_computed
            mount = Mount(path, place, request, "" if entry.many else key, is_guess)
            if "/" not in name:
                self._queue.append(mount)
                continue
            mount = mount._replace(is_nested=listing.header is None and not nests_options)
            rank = not listing.entries, name.count("/")
            heapq.heappush(self._nested, (*rank, next(self._order), mount))


class App:
    def __init__(self, root: str, project: Project) -> None:
        self.folder = Folder(root, project)
        self.launch = lru_cache(_LAUNCHES_KEPT)(partial(Launch, self.folder))

    @cached_property
    def survey(self) -> Survey:
        survey = Survey(self.folder)
        for path in self.primaries:
            survey.start(self._as_primary(path))
        return survey

    @cached_property
    def primaries(self) -> list[str]:
        """The files at the root with a list that no other includes, the fullest first."""
        listings = self.folder.listings
        lists = {p: listings.of(p).entries for p in listings.contents(self.folder.root)[0]}
        named = {
            path: {
                self.folder.file(e.group, e.choices[0].name) for e in entries if not e.selectable
            }
            for path, entries in lists.items()
            if entries
        }
        included = {other for path in named for other in named[path] if other != path}
        tops = [path for path in named if path not in included] or list(named)
        return sorted(tops, key=lambda path: -len(lists[path]))

    @cached_property
    def everything(self) -> Survey:
        """The survey, with the files that no list reaches, as a command line would load them."""
        survey = Survey(self.folder)
        for path in self.primaries:
            survey.start(self._as_primary(path))
        listings = self.folder.listings
        rest = sorted(self.folder.options("").values(), key=lambda p: not listings.of(p).entries)
        for path in rest:
            if path not in survey.mounts:
                survey.start(self.unlisted(path))
        return survey

    @cached_property
    def is_modern(self) -> bool:
        return any(self.folder.listings.of(path).is_modern for path in self.everything.mounts)

    def mounts_of(self, path: str) -> list[Mount]:
        mounts = self.survey.mounts.get(path) or self.everything.mounts.get(path)
        mounts = mounts or [self.unlisted(path)]
        if mounts[0].place.package and os.path.dirname(path) == self.folder.root:
            return [self._as_primary(path), *mounts]  # it can be launched as well
        if mounts[0].is_nested and path not in self.everything.includers:
            return [self.unlisted(path), *mounts]
        return mounts

    def unlisted(self, path: str) -> Mount:
        """As `+group=option` loads it or, if it brings a whole config along, `--config-name`."""
        group, _, name = self.folder.name_of(path).rpartition("/")
        listing = self.folder.listings.of(path)
        if not group or not self.primaries or self._is_whole(path, group, set()):
            return self._as_primary(path)
        entry = selecting(group, name)
        request = Request(self.primaries[0], added=(entry,))
        place = Place().below(entry, name, listing.header)
        return Mount(path, place, request, group, is_guess=True)

    def _is_whole(self, path: str, group: str, seen: set[str]) -> bool:
        """Whether a file lists what the primary lists too, or a config at the root."""
        seen.add(path)
        place = Place(group, "")
        for entry in self.folder.listings.of(path).entries:
            inner = place.group_of(entry)
            if entry.selectable:
                if entry.is_absolute and not entry.override and inner in self.survey.keys:
                    return True
            elif is_plain(entry.choices[0].name):
                named = self.folder.file(inner, entry.choices[0].name)
                if named in self.survey.mounts and os.path.dirname(named) == self.folder.root:
                    return True
                if named and named not in seen and self._is_whole(named, inner, seen):
                    return True
        return False

    def _as_primary(self, path: str) -> Mount:
        group = self.folder.name_of(path).rpartition("/")[0]
        header = self.folder.listings.of(path).header
        return Mount(path, Place().below(selecting(group, ""), header=header), Request(path))

    def users_of(self, path: str) -> set[str]:
        """The files whose lists lead to this one."""
        found, queue = set[str](), [path]
        for file in queue:
            fresh = self.everything.includers.get(file, set()) - found - {path}
            found |= fresh
            queue += fresh
        return found


_NOWHERE = Span(Source("", ""), 0, 0)


def selecting(group: str, name: str) -> Entry:
    """An entry that nobody wrote."""
    return Entry(_NOWHERE, group, (Choice(name, _NOWHERE),), selectable=True)
