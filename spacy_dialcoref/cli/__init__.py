"""The `dialcoref` program. A command imports spaCy and torch only inside its body."""

import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

import typer

from ..errors import DialcorefError
from .output import report, show_warnings

# Each is the function of that name, in the module of that name.
COMMANDS = "resolve rewrite convert score evaluate adapt train tune benchmark".split()


def _program() -> None:
    """Find what the words in a conversation refer to."""


def make_app(names: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        callback=_program,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        module = import_module(f".{name}", __name__)
        app.command(name, context_settings=getattr(module, "CONTEXT", None))(getattr(module, name))
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and exit. A user's mistake gets one message and the status 1."""
    first = (sys.argv[1:] if arguments is None else arguments)[:1]
    # Setting up the other commands would take a third of a short run.
    app = make_app([name for name in first if name in COMMANDS] or COMMANDS)
    try:
        with warnings.catch_warnings():
            show_warnings()
            app(args=arguments, prog_name="dialcoref")
    except BrokenPipeError:
        # The reader has all it wants. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except DialcorefError as error:
        report("error", str(error))
        sys.exit(1)
    except OSError as error:
        report("error", f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
