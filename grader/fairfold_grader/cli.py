"""The `fairfold` command."""

import importlib
import pkgutil
import sys

import typer

from fairfold.errors import InputError
from fairfold_grader import commands

app = typer.Typer(
    help="A course on choosing a model and measuring it honestly, with its own autograder.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in pkgutil.iter_modules(commands.__path__):
    command = getattr(importlib.import_module(f"{commands.__name__}.{module.name}"), module.name)
    app.command()(command)


def main() -> None:
    """Run the command line, and turn the user's mistakes into one line each."""
    try:
        app(prog_name="fairfold")
    except InputError as error:
        sys.exit(f"fairfold: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"fairfold: {where}{error.strerror or error}")
