import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurorl import InputError
from neurorl.tasks.designs import looks_like_design, parse_design
from neurorl.tasks.script import draw_session


@pytest.mark.parametrize("text", ["60A+;20AB-", " 60 A + ;\n 20 A B \u2212 ; ", "60.0 A+ ; 20\tAB\u2013"])
def test_spacing_and_dashes_change_nothing(text):
    assert [(t.label, t.count, t.phase) for t in parse_design(text).types] == [("A+", 60, 1), ("AB-", 20, 2)]


@pytest.mark.parametrize(
    ("text", "cues", "reward", "chance", "at", "probe"),
    [
        ("A+(P=0.5, r=-2)", {"A": (0, 1)}, -2, 0.5, 1, False),
        ("AB?", {"A": (0, 1), "B": (0, 1)}, 0, 1, 1, True),
        ("B>A+(at=4)", {"B": (0, 1), "A": (1, 4)}, 1, 1, 4, False),
        ("AP+(P=2:6, at=3, probe)", {"A": (0, 3), "P": (2, 6)}, 1, 1, 3, True),
        ("+", {}, 1, 1, 1, False),
    ],
)
def test_trial_types(text, cues, reward, chance, at, probe):
    (kind,) = parse_design(text).types
    assert (kind.cues, kind.reward, kind.chance, kind.reward_time, kind.probe) == (cues, reward, chance, at, probe)


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("60 A+; 60 A^b+", "capital letter"),
        ("60 A+ ^60 B+", "expected ','"),
        ("60 A+(p=^1.5)", "from 0 to 1"),
        ("60 A+(^q=1)", "expected p="),
        ("60 A-(^p=0.5)", "rewarded trial"),
        ("60 A^A+", "twice"),
        ("60 A+(p=0.5^", "')'"),
        ("^0 A+", "whole number"),
        ("5 A+(A=3:^2)", "offset"),
        ("^", "capital letter"),
    ],
)
def test_a_typo_is_pointed_at(marked, cause):
    with pytest.raises(InputError) as error:
        parse_design(marked.replace("^", ""))
    problem, _, caret = str(error.value).split("\n")
    assert cause in problem and caret.index("^") - 2 == marked.index("^")


@given(st.lists(st.sampled_from([*"AB+-?>,;()= :", "3", "p", "at", "0.5", "probe", "A+", "(at=2)"]), max_size=12))
def test_any_text_is_a_design_or_a_clear_error(tokens):
    try:
        design = parse_design("".join(tokens))
    except InputError as error:
        assert "^" in str(error)
    else:
        session = draw_session(design, 2, 0, "serial", 1, dict.fromkeys("AB", 1))
        assert session.script.terminal.sum() == 2 * sum(kind.count for kind in design.types)


def test_trials_are_shuffled_within_phases_and_differ_between_agents():
    session = draw_session(parse_design("20 A+, 30 B+(p=0.3); 10 C-"), 400, 1, "serial", 0, dict.fromkeys("ABC", 1))
    kinds = session.trial_type
    assert ((kinds[:, :50] == 0).sum(1) == 20).all() and (kinds[:, 50:] == 2).all()
    assert abs((kinds[:, :50] == 0).mean(0) - 0.4).max() < 0.11
    assert session.script.reward[kinds == 1].mean() == pytest.approx(0.3, abs=0.02)
    fewer = draw_session(session.design, 3, 1, "serial", 0, dict.fromkeys("ABC", 1))
    assert np.array_equal(fewer.script.reward, session.script.reward[:3])


def test_designs_are_told_from_other_tasks():
    assert all(map(looks_like_design, ["60 A+; 60 AB+", "A+", "10 B>A-", "5 A+(p=0.5)", "60 a+"]))
    assert not any(map(looks_like_design, ["random-mdp", "gym:Taxi-v4", "A-maze.txt", "2026-01-01.npz", "5 by-5.txt"]))
