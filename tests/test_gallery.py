import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.image import imread

import neurorl
from neurorl.cli import commands
from neurorl.experiments import gallery

# These take longest; make validate checks them.
SLOW = ("overview", "two-step", "recovery", "deep", "own-parts", "go-nogo", "place-cells", "live", "limits")


@pytest.mark.parametrize("name", [pytest.param(x, marks=[pytest.mark.slow] * (x in SLOW)) for x in gallery.FIGURES])
def test_every_claim_holds(name, seed, tmp_path):
    claims = neurorl.figures([name], out=tmp_path, seed=seed)
    assert len(claims) and claims.holds.all(), claims[~claims.holds].to_string()
    assert imread(tmp_path / f"{name}.png").std() > 0 and (tmp_path / f"{name}.pdf").read_bytes()[:4] == b"%PDF"
    assert list(tmp_path.glob(f"data/{name}.*.csv"))


def test_claims_fail_without_learning_and_the_command_exits_1(tmp_path, monkeypatch):
    module = gallery.experiment("dopamine-timing")
    probe = module.probe_dopamine
    monkeypatch.setattr(module, "probe_dopamine", lambda *arguments, **_: probe(*arguments, alpha=0))
    assert CliRunner().invoke(commands, ["figures", "dopamine-timing", "--out", str(tmp_path)]).exit_code == 1

    # A later figure joins the earlier one.
    assert CliRunner().invoke(commands, ["figures", "dopamine-schultz", "--out", str(tmp_path)]).exit_code == 0
    claims = pd.read_csv(tmp_path / "claims.csv")
    assert list(claims) == ["figure", "claim", "model", "measured", "expected", "holds"]
    assert claims.groupby("figure").holds.all().to_dict() == {"dopamine-schultz": True, "dopamine-timing": False}
    page = (tmp_path / "index.html").read_text()
    assert page.count('src="data:image/png') == page.count("src=") == 2 and 'class="fails"' in page
