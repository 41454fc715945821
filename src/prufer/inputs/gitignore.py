"""Which files git ignores. dulwich reads git's files; git itself is never run.

Running git would execute commands that a repository's own configuration names.
"""

import codecs
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from prufer.inputs.skips import OnSkip, Skip, shown, skipping

if TYPE_CHECKING:
    from dulwich.ignore import Pattern
    from dulwich.repo import Repo


@dataclass(frozen=True)
class Rules:
    """What decides whether the entries of one folder are ignored."""

    on_skip: OnSkip
    """Is told of a file of rules that cannot be read."""
    folder: bytes = b""
    """The path from the top of the repository, with a slash at its end."""
    lists: tuple[tuple[int, list["Pattern"]], ...] = ()
    """The patterns that apply, strongest first, each list with the length of its folder's path."""
    tracked: Callable[[], frozenset[bytes]] = frozenset
    """Gives the paths of all tracked files and their folders. Reading them is put off."""
    ignore_case: bool = False
    all_ignored: bool = False
    """Whether the folder is ignored, and was entered only for the tracked files in it."""

    @classmethod
    def leading_to(cls, folder: Path, on_skip: OnSkip) -> "Rules":
        """Give the rules that a folder gets from above.

        A folder that they ignore gets none, since the user has asked for it by name.
        """
        top = next((above for above in folder.parents if (above / ".git").exists()), None)
        rules = cls(on_skip)
        if top is None or (folder / ".git").exists():
            return rules
        for name in folder.relative_to(top).parts:
            rules, top = rules.with_own(top).below(name), top / name
        return cls(on_skip) if rules.all_ignored else rules

    def with_own(self, folder: Path) -> "Rules":
        """Add the folder's own .gitignore. A repository inside another follows its own rules."""
        rules = self
        if os.path.lexists(folder / ".git"):
            rules = self._of_repository(folder)
        path = folder / ".gitignore"
        return rules if os.path.islink(path) else rules._with_list(path)  # noqa: PTH114

    def below(self, name: str) -> "Rules":
        """Give the rules that a folder inside this one inherits."""
        path = self.folder + os.fsencode(name)
        return replace(self, folder=path + b"/", all_ignored=self._matches(path, is_folder=True))

    def ignores(self, name: str, *, is_folder: bool) -> bool:
        """Say whether git ignores an entry of this folder, and all that is in it."""
        path = self.folder + os.fsencode(name)
        return self._matches(path, is_folder=is_folder) and path not in self.tracked()

    def _matches(self, path: bytes, *, is_folder: bool) -> bool:
        if self.all_ignored:
            return True
        for start, patterns in self.lists:
            for pattern in patterns:
                if pattern.matches(path[start:], is_folder):
                    return pattern.is_exclude
        return False

    def _with_list(self, path: Path) -> "Rules":
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a closed folder)
            return self
        from dulwich.ignore import Pattern, read_ignore_patterns
        from dulwich.wildmatch import MalformedPattern

        patterns = []
        with skipping(shown(path), self.on_skip), path.open("rb") as stream:
            stream.seek(3 if stream.read(3) == codecs.BOM_UTF8 else 0)
            for line in read_ignore_patterns(stream):
                with suppress(MalformedPattern):  # in git too, such a pattern matches nothing
                    patterns.append(Pattern(line, self.ignore_case))
        return replace(self, lists=((len(self.folder), patterns[::-1]), *self.lists))

    def _of_repository(self, top: Path) -> "Rules":
        from dulwich.errors import NotGitRepository
        from dulwich.ignore import default_user_ignore_filter_path
        from dulwich.repo import Repo

        rules = Rules(self.on_skip)
        try:
            with Repo(top) as repository:
                config = repository.get_config_stack()
                ignore_case = bool(config.get_boolean(b"core", b"ignorecase"))
                users = top / Path(default_user_ignore_filter_path(config)).expanduser()
        except NotGitRepository:
            return rules
        except Exception as error:  # dulwich's errors have no common base
            self.on_skip(_unreadable(top, error))
            return rules
        tracked = cache(partial(_tracked, repository, self.on_skip))
        rules = replace(rules, tracked=tracked, ignore_case=ignore_case)
        return rules._with_list(users)._with_list(Path(repository.commondir(), "info", "exclude"))


def _tracked(repository: "Repo", on_skip: OnSkip) -> frozenset[bytes]:
    paths: set[bytes] = set()
    try:
        for path in repository.open_index():
            while path and path not in paths:
                paths.add(path)
                path = path.rpartition(b"/")[0]
    except Exception as error:
        on_skip(_unreadable(Path(repository.path), error))
    return frozenset(paths)


def _unreadable(top: Path, error: Exception) -> Skip:
    detail = f"git's files cannot be read, so only .gitignore is followed: {error!r}"
    return Skip(shown(top / ".git"), None, "unreadable", detail)
