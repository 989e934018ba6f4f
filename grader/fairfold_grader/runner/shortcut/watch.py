"""Inside a notebook's process: see what the cells have changed since the last look."""

import hashlib
import os
import pickle
import random
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from fairfold.lesson_code import OPENING, PACKAGE

_IPYTHONS_OWN = re.compile(r"_+|_i+|_i?\d+|_[iod]h|In|Out|__\w+__|exit|quit|get_ipython")
_SETTINGS: dict[str, Callable[[Any], Any]] = {
    "numpy": lambda numpy: (numpy.geterr(), numpy.get_printoptions()),
    "pandas": lambda pandas: vars(pandas.options),
    "sklearn": lambda sklearn: sklearn.get_config(),
    "matplotlib": lambda matplotlib: list(dict.items(matplotlib.rcParams)),
    "matplotlib.pyplot": lambda pyplot: pyplot.get_fignums(),
}
# Pickling these is slow, and changes them.
_NOT_PICKLED = {"matplotlib.artist": "Artist", "ipywidgets": "Widget"}
_HEARD = frozenset([OPENING, "open", "os.mkdir", "os.remove", "os.rename", "os.rmdir"])
# NumPy's shared generator renews its key after this many draws. More renewals pass for a seed.
_DRAWS_PER_KEY, _MOST_KEYS = 624, 1000


@dataclass(frozen=True)
class Look:
    """A step of a job. With `adopt`, the values that were bound since are watched from now on."""

    adopt: bool

    def take(self, namespace: Mapping[str, Any]) -> dict[str, Any]:
        return _watch().look(namespace, self.adopt)


@dataclass
class _Value:
    """It is kept when its name moves on, since other names may lead to it."""

    value: Any
    names: set[str]
    digest: bytes | None


class _Watch:
    def __init__(self) -> None:
        self._values: dict[int, _Value] = {}
        self._variables: dict[str, Any] = {}
        self._surroundings: bytes | None = None
        self._chance = _Chance()
        self._writes = 0
        self._lessons: dict[str, bytes | None] = {}  # Only those that the notebook has opened.
        sys.addaudithook(self._hear)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _HEARD:
            return
        if event == OPENING:
            if (package := arguments[0]) not in self._lessons:
                self._lessons[package] = _lesson_digest(package)
        elif event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self._writes += "__pycache__" not in str(arguments[0])

    def look(self, namespace: Mapping[str, Any], adopt: bool) -> dict[str, Any]:
        before = self._variables
        self._variables = now = {
            n: v for n, v in namespace.items() if not _IPYTHONS_OWN.fullmatch(n)
        }
        bound = [name for name in now if name not in before or now[name] is not before[name]]
        mutated: set[str] = set()
        for held in self._values.values():
            if held.digest and held.digest != (digest := _digest(held.value)):
                held.digest = digest
                mutated |= held.names
        for name in bound if adopt else ():
            if (key := id(now[name])) not in self._values:
                self._values[key] = _Value(now[name], set(), _digest(now[name]))
            self._values[key].names.add(name)
        earlier = [self._surroundings, *self._lessons.values()]
        self._surroundings = _digest([self._writes, *_surroundings()])
        self._lessons = {package: _lesson_digest(package) for package in self._lessons}
        is_same = all(earlier) and earlier == [self._surroundings, *self._lessons.values()]
        drew = self._chance.has_moved()
        return {
            "bound": [*bound, *(before.keys() - now.keys())],
            "mutated": list(mutated),
            "unseen": [n for held in self._values.values() if not held.digest for n in held.names],
            "surroundings": not is_same,
            "drew": drew,
            "random": drew and self._chance.is_seeded,
        }


class _Chance:
    """The shared random generators. Until one is seeded, a draw leaves it as unknown as it was."""

    def __init__(self) -> None:
        self.is_seeded = False
        self._last = self._now()

    def _now(self) -> tuple[Any, bytes | None, Any]:
        if not (numpys := sys.modules.get("numpy.random")):
            return random.getstate(), None, None
        state = numpys.get_state(legacy=False)
        return random.getstate(), _digest(state), state

    def has_moved(self) -> bool:
        (pythons, numpys, was), self._last = self._last, self._now()
        if (pythons, numpys) == self._last[:2]:
            return False
        self.is_seeded = self.is_seeded or pythons != self._last[0] or not self._leads_here(was)
        return True

    def _leads_here(self, was: Any) -> bool:
        """Whether draws alone take NumPy's generator from that state to where it is now."""
        now = self._last[2]
        if not all(state and state["bit_generator"] == "MT19937" for state in (was, now)):
            return False
        bits, key = sys.modules["numpy.random"].MT19937(), now["state"]["key"]
        bits.state = was
        for _ in range(_MOST_KEYS):
            if (bits.state["state"]["key"] == key).all():
                return True
            bits.random_raw(_DRAWS_PER_KEY, output=False)
        return False


@cache
def _watch() -> _Watch:
    return _Watch()


def _surroundings() -> Iterator[Any]:
    """What one cell can leave for another without a variable."""
    yield Path.cwd().as_posix(), sys.path, repr((os.environ, warnings.filters, id(sys.stdout)))
    for name, settings in _SETTINGS.items():
        yield name in sys.modules and settings(sys.modules[name])
    # Code in C writes files unheard.
    for folder, _, files in os.walk(os.curdir):
        for file in files if "__pycache__" not in folder else ():
            status = os.lstat(f"{folder}/{file}")
            yield folder, file, status.st_size, status.st_mtime_ns


def _lesson_digest(package: str) -> bytes | None:
    parts = vars(sys.modules[package]).values()
    modules = [vars(part) for part in parts if isinstance(part, ModuleType)]
    return _digest([[v for n, v in m.items() if not n.startswith("__")] for m in modules])


def _digest(value: Any) -> bytes | None:
    """Return what changes when the value or any part of it does, or None if it cannot be seen."""
    digest = hashlib.sha256()
    try:
        _Describer(SimpleNamespace(write=digest.update), protocol=5).dump(value)
    except Exception:
        return None
    return digest.digest()


class _Describer(pickle.Pickler):
    """Pickles for comparison, never to be loaded."""

    def reducer_override(self, value: Any) -> Any:
        if value is list:
            return NotImplemented
        # SciPy's distributions hold the shared generator, which is watched by itself.
        if value is getattr(sys.modules.get("numpy.random.mtrand"), "_rand", None):
            return list, ()
        if isinstance(value, ModuleType | FunctionType | type):
            return list, (), None, iter([id(value), *_state_of_code(value)])
        for module, kind in _NOT_PICKLED.items():
            if isinstance(value, getattr(sys.modules.get(module), kind, ())):
                raise pickle.PicklingError(kind)
        return NotImplemented


def _state_of_code(code: ModuleType | FunctionType | type) -> list[Any]:
    """What the notebook's or the lesson's own functions and classes remember between calls."""
    if isinstance(code, ModuleType):
        return []
    is_own = str(code.__module__).startswith(("__main__", PACKAGE))
    if isinstance(code, type):
        parts = vars(code).items() if is_own else ()
        return [
            part
            for name, part in parts
            if not name.startswith(("__", "_abc_"))
            and (isinstance(part, FunctionType) or not hasattr(part, "__get__"))
        ]
    if not is_own and "<locals>" not in code.__qualname__:
        return []
    enclosed = [cell.cell_contents for cell in code.__closure__ or ()]
    return [code.__defaults__, code.__kwdefaults__, vars(code), enclosed]
