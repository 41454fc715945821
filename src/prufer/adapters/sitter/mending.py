"""Applying a language's `Mends`: mask what the grammar cannot read, and parse again."""

import time
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import partial

from tree_sitter import Tree

from prufer.adapters.settings import ParseSettings
from prufer.adapters.sitter.grammar import Grammar
from prufer.adapters.sitter.guard import parse_guarded
from prufer.languages import Language
from prufer.languages.mending import Draft, Hidden, Mask, Rule

# One error can hide another, so mending goes in rounds. Real code seldom needs more than three.
_MAX_ROUNDS = 8
# Each edit of a tree walks down from its root, so past this many a fresh parse is safer.
_MAX_EDITS = 500
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def mend(
    text: bytes, tree: Tree, language: Language, settings: ParseSettings, misread: Sequence[Rule]
) -> tuple[bytes, Tree, list[Hidden]]:
    """Give the text to show the grammar, its tree, and the spans that must come back into that.

    `tree` is the plain parse of `text`, and is left as it is. The `misread` rules are tried even if
    it has no error. All parses share one time limit.
    """
    mends, began = language.mends, time.thread_time()
    parse = partial(parse_guarded, language, settings)
    applied: list[Mask] = []

    def check_time() -> None:
        if (spent := time.thread_time() - began) > settings.seconds_for(len(text)):
            parse(text, None, spent)  # which raises the guard's LimitError at once

    for _ in range(_MAX_ROUNDS):
        draft = Draft(text, tree.root_node, parse, Grammar(language).functions, check_time)
        if draft.root.has_error:
            masks = _new_masks(draft, [*misread, *mends.refused], applied)
            for rule in mends.last_resorts:
                masks = masks or _new_masks(draft, [rule], applied)
        else:
            masks = _new_masks(draft, misread, applied)
        if not masks:
            break
        text, applied = _masked(text, masks), _outermost([*masks, *applied])
        old = _edited(tree, text, masks) if len(masks) <= _MAX_EDITS else None
        tree = parse(text, old, time.thread_time() - began)
    return text, tree, [mask.hidden for mask in applied if mask.returns]


def _new_masks(draft: Draft, rules: Iterable[Rule], applied: list[Mask]) -> list[Mask]:
    """Give the rules' masks in order. A new mask may swallow an old one, but not cut into it."""
    starts = [mask.hidden.start for mask in applied]

    def cuts(hidden: Hidden, offset: int) -> bool:
        i = bisect_right(starts, offset) - 1
        if i < 0 or (old := applied[i].hidden).end <= offset:
            return False
        return old[:2] == hidden[:2] or old.start < hidden.start or hidden.end < old.end

    return _outermost(
        mask
        for rule in rules
        for mask in rule(draft)
        if not cuts(mask.hidden, mask.hidden.start) and not cuts(mask.hidden, mask.hidden.end - 1)
    )


def _outermost(masks: Iterable[Mask]) -> list[Mask]:
    """Sort masks, and drop each that overlaps an earlier or a longer one."""
    kept: list[Mask] = []
    for mask in sorted(masks, key=lambda mask: (mask.hidden.start, -mask.hidden.end)):
        if not kept or kept[-1].hidden.end <= mask.hidden.start:
            kept.append(mask)
    return kept


def _masked(text: bytes, masks: list[Mask]) -> bytes:
    shown = bytearray(text)
    for (start, end, *_), stand_in, _ in masks:
        shown[start:end] = (stand_in + text[start + len(stand_in) : end].translate(_BLANKS))[
            : end - start
        ]
    return bytes(shown)


def _edited(tree: Tree, text: bytes, masks: list[Mask]) -> Tree:
    """Give a copy of a tree that knows of the masks, so that a parse can reuse the rest of it."""
    tree, done, row, line_start = tree.copy(), 0, 0, 0
    for mask in masks:
        start, end = mask.hidden[:2]
        points = []
        for offset in start, end:
            row += text.count(b"\n", done, offset)
            line_start, done = text.rfind(b"\n", done, offset) + 1 or line_start, offset
            points.append((row, offset - line_start))
        tree.edit(start, end, end, points[0], points[1], points[1])
    return tree
