"""Files, dicts and builders as the engine takes them, and the progress bar."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from tqdm.auto import tqdm

from . import _native
from ._stopping import check
from .errors import InputError, ModelError

PathLike: TypeAlias = str | os.PathLike[str]
SceneLike: TypeAlias = PathLike | Mapping[str, Any] | _native.Scene
CardLike: TypeAlias = PathLike | Mapping[str, Any] | _native.Card | _native.Fabric
Overrides: TypeAlias = Mapping[str, Any] | None


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise InputError(f"a scene cannot hold a {type(value).__name__}\n  help: give numbers, text, lists and dicts")


def as_json(value: object) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False, ensure_ascii=False)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{error}\n  help: give finite numbers, and keys that are text") from None


def as_toml(value: object) -> str:
    """A value as `--set` takes it. Text is passed on as it is typed there."""
    plain = json.loads(as_json(value))
    return plain if isinstance(plain, str) else _inline(plain)


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_json(key)} = {_inline(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return as_json(value)


def stated(scene: PathLike | Mapping[str, Any], overrides: Overrides) -> _native.Stated:
    assignments = [f"{key}={as_toml(value)}" for key, value in (overrides or {}).items()]
    if isinstance(scene, Mapping):
        return _native.Stated(Path("scene"), as_json(scene), assignments)
    return _native.Stated(scene, None, assignments)


def load(scene: SceneLike, set: Overrides = None) -> _native.Scene:
    """Reads a file or a dict, and every file that it names, into a `Scene` that can be added to or sent elsewhere."""
    if not isinstance(scene, _native.Scene):
        return stated(scene, set).describe()
    if set:
        raise ModelError("a Scene has no keys to set\n  help: use its methods, or give a file or a dict")
    return scene


def built(scene: SceneLike, overrides: Overrides, threads: int) -> _native.Built:
    watch = _native.Watch(threads, check)
    if isinstance(scene, _native.Scene):
        return _native.Built(load(scene, overrides), watch)
    return stated(scene, overrides).build(watch)


def card(source: CardLike) -> _native.Card:
    """A card from a file, a bundled name, a dict with a card's keys, or a `Fabric`."""
    if isinstance(source, _native.Card):
        return source
    if isinstance(source, _native.Fabric):
        return _native.Card(source)
    if isinstance(source, Mapping):
        return _native.Card._from_json(as_json(source))
    return _native.Card.load(source)


def bar(progress: bool | None, total: int | None, unit: str) -> tqdm[Any]:
    """With no choice made, it shows in a terminal or a notebook, once the work has taken a second."""
    return tqdm(
        total=total,
        unit=unit,
        disable=None if progress is None else not progress,
        delay=1 if progress is None else 0,
        leave=False,
        miniters=0,
        bar_format=None if total else "{elapsed}{postfix}",
    )


@contextmanager
def watching(threads: int, progress: bool | None, steps: int = 1) -> Iterator[_native.Watch]:
    with bar(progress, steps if steps > 1 else None, "step") as shown:

        def show(done: int, message: str) -> None:
            check()
            shown.set_postfix_str(message, refresh=False)
            shown.update(done - shown.n)

        yield _native.Watch(threads, show)
