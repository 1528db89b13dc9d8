"""Every example in the manual runs, the tutorial too, and so does the built wheel."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient

from neurorl.cli import commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(
    r"```python\n(?P<python>.*?)```|```sh\n(?P<sh>.*?)```|\| `(?P<row>neurorl [^`]*)` \| \[", re.DOTALL
)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "models", tmp_path / "models")
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(), {}
    for example in EXAMPLE.finditer(text):
        exec(example["python"] or "", names)
        for line in (example["sh"] or example["row"] or "").splitlines():
            moves = "1\n2\n3\n4\n5\n6\n7\n8\n9\n" * 5
            done = CliRunner().invoke(commands, shlex.split(line)[1:], input=moves, catch_exceptions=False)
            assert done.exit_code == 0, done.output
    for file, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
        target = page.parent / (file or page.name)
        assert target.exists()
        titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if heading else [""]
        assert heading in [title.lower().replace(" ", "-") for title in titles]


def test_the_equations_are_those_of_the_source():
    assert runpy.run_path(str(ROOT / "docs/make_equations.py"))["page"]() == (ROOT / "docs/equations.md").read_text()


def test_the_tutorial_shows_its_figures_and_a_progress_bar():
    notebook = NotebookClient(nbformat.read(ROOT / "docs/tutorial.ipynb", 4), timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 5
    assert any("spiking:" in output.get("text", "") for output in outputs)


def test_the_wheel_works_outside_the_checkout(tmp_path, command):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT], check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "un dossier é")
    (tmp_path / "choices.csv").write_text("choice,reward\n" + "1,1\n2,0\n1,0\n" * 9)
    for line in ("compare bandit --agents 8", "figures dynamic-programming", "fit choices.csv"):
        done = command(*line.split(), PYTHONPATH=str(site))
        assert done.returncode == 0, done.stderr
    assert list(site.rglob("*.nbi")), "Numba caches beside the source that it ran"
