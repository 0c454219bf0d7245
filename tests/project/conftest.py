import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run_script(monkeypatch, capsys):
    """Run `python -m scripts.NAME ARGUMENTS` in this process, and give what it printed."""
    monkeypatch.chdir(ROOT)
    monkeypatch.syspath_prepend(ROOT)

    def run(name, *arguments):
        monkeypatch.setattr("sys.argv", [name, *map(str, arguments)])
        runpy.run_module(f"scripts.{name}", run_name="__main__")
        return capsys.readouterr().out

    return run
