"""Write the generated data sets."""

import importlib
import pkgutil
from pathlib import Path

import fairfold_generator


def build_tables(root: Path, check: bool) -> list[str]:
    """Return the files under `data/` that are out of date. Unless `check` is set, write them."""
    stale = []
    for found in pkgutil.iter_modules(fairfold_generator.__path__):
        module = importlib.import_module(f"fairfold_generator.{found.name}")
        for name, table in getattr(module, "files", dict)().items():
            path = root / "data" / name
            text = table.to_csv(index=False, lineterminator="\n")
            if path.exists() and path.read_text(encoding="utf-8") == text:
                continue
            stale.append(f"data/{name}")
            if not check:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, encoding="utf-8", newline="\n")
    return stale
