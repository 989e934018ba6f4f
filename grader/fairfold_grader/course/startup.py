"""Importing nbgrader without its slowest, unused part."""

import importlib
import sys


def import_nbgrader() -> None:
    """Import it while hiding `rfc3987_syntax`, which takes a second or more to build a grammar.

    jsonschema treats that package as optional and wants it only for IRIs, which notebooks lack.
    """
    if "jsonschema" not in sys.modules and "rfc3987_syntax" not in sys.modules:
        sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
        try:
            importlib.import_module("jsonschema")
        finally:
            del sys.modules["rfc3987_syntax"]
    importlib.import_module("nbgrader")
