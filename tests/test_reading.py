"""Choice data as people have it."""

import hdf5storage
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

import neurorl
from neurorl import InputError, read_choices


@pytest.fixture(scope="module")
def clean():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "subject": np.repeat(["s1", "s2", "s10"], 40),
            "block": np.tile(np.repeat([1, 2], 20), 3),
            "trial": np.tile(np.arange(1, 21), 6),
            "choice": rng.integers(1, 3, 120),
            "reward": rng.choice([-0.5, 1.5], 120),
        }
    )


def essence(data, **options):
    choices = read_choices(data, **options)
    assert not choices.refused
    return choices.steps[["subject", "action", "reward", "fresh"]].to_numpy(float).tolist(), len(choices.arms)


def test_a_clean_table_is_read_as_it_stands(clean):
    steps = read_choices(clean).steps
    assert (steps.action == clean.choice - 1).all() and (steps.reward == clean.reward).all()
    assert (steps.fresh == (clean.trial == 1)).all()


TEXTS = {
    "semicolons and decimal commas": lambda t: t.to_csv(sep=";", decimal=",", index=False).encode("utf-8-sig"),
    "quoted decimal commas": lambda t: t.to_csv(decimal=",", index=False).encode(),
    "utf-16 tabs": lambda t: t.to_csv(sep="\t", index=False, lineterminator="\r\n").encode("utf-16"),
    "aligned with spaces": lambda t: t.to_string(index=False).encode(),
    "title": lambda t: ("Étude 3, choice task\n\n" + t.to_csv(index=False)).encode("cp1252"),
    "blank rows": lambda t: t.to_csv(index=False).replace("\n", "\n\n,,,,\n").encode(),
    "index and trailing commas": lambda t: t.to_csv().replace("\n", ",\n").encode(),
    "two files joined": lambda t: (t[:40].to_csv(index=False) + t[40:].to_csv(index=False)).encode(),
}
TABLES = {
    "other names": lambda t: t.set_axis(["Participant", "SESSION", "Trial No", "Response", "FeedBack"], axis=1),
    "unsorted": lambda t: t.sample(frac=1, random_state=0),
    "numbered across blocks": lambda t: t.assign(trial=np.arange(120)).sample(frac=1, random_state=0),
    "from zero": lambda t: t.assign(choice=t.choice - 1),
    "signs": lambda t: t.assign(choice=2 * t.choice - 3),
    "words": lambda t: t.assign(choice=np.where(t.choice == 1, np.resize(["left", " Left"], 120), "RIGHT")),
    "indexed": lambda t: t.set_index(["subject", "trial"]),
    "a type of trial": lambda t: t.assign(type="go"),
}


@pytest.mark.parametrize("name", TEXTS)
def test_text_variants(name, clean, tmp_path):
    (tmp_path / "data.csv").write_bytes(TEXTS[name](clean))
    assert essence(tmp_path) == essence(clean)


@pytest.mark.parametrize("name", TABLES)
def test_table_variants(name, clean):
    assert essence(TABLES[name](clean)) == essence(clean)


def test_excel_with_a_title_and_a_sheet_of_notes(clean, tmp_path):
    with pd.ExcelWriter(tmp_path / "data.xlsx") as book:
        pd.DataFrame({"Notes": ["pilot"]}).to_excel(book, sheet_name="notes")
        clean.to_excel(book, sheet_name="data", startrow=2, startcol=1, index=False)
    assert essence(tmp_path / "data.xlsx") == essence(clean)


@pytest.mark.parametrize("layout", ["files", "cells", "struct array", "v7.3"])
def test_matlab(layout, clean, tmp_path):
    structs = [
        {"subTag": name, "block": t.block.values, "choice": t.choice.values.astype("u1"), "outcome": t.reward.values}
        for name, t in clean.groupby("subject")
    ]
    if layout == "files":
        for k, struct in enumerate(structs):
            savemat(tmp_path / f"{k}.mat", {"ans": "stray", "data": struct})
    elif layout == "v7.3":
        hdf5storage.savemat(str(tmp_path / "d.mat"), {"d": structs}, store_python_metadata=False)
    else:
        array = np.array([tuple(s.values()) for s in structs], [(name, object) for name in structs[0]])
        savemat(tmp_path / "d.mat", {"d": np.array(structs) if layout == "cells" else array})
    assert essence(tmp_path) == essence(clean)


@pytest.mark.parametrize(
    "code, reward", [(np.nan, np.nan), ("", ""), (-1, 1.5), (0, 0), (0, np.nan), (99, 0), ("miss", 0)]
)
def test_missed_trials_are_as_if_they_never_happened(code, reward, clean):
    marked = clean.astype(object)
    marked.loc[[0, 5, 50], ["choice", "reward"]] = code, reward
    assert essence(marked) == essence(clean.drop([0, 5, 50]))
    assert "Missed trials: 3" in repr(read_choices(marked))


def test_zero_is_an_arm_if_it_pays_and_a_question_if_that_is_rare(clean):
    assert read_choices(clean.assign(choice=np.arange(120) % 3)).arms == ["0", "1", "2"]
    rare = clean.assign(choice=clean.choice.mask(clean.trial == 7, 0))
    with pytest.raises(InputError, match="--arms 1,2 or --arms 0,1,2"):
        read_choices(rare)
    assert essence(rare, arms=[1, 2]) == essence(clean[clean.trial != 7])


def test_offered_pairs_by_position_by_name_and_in_two_columns(clean):
    pair = np.resize([12, 34, 56], 120)
    option = np.where(clean.choice == 1, pair // 10, pair % 10)
    expected = essence(clean.assign(type=pair, choice=2 - clean.choice))
    assert [row[1] + 1 for row in expected[0]] == option.tolist()
    assert essence(clean.assign(pair=pair)) == essence(clean.assign(pair=pair, choice=option)) == expected
    assert essence(clean.assign(a=pair // 10, b=pair % 10, choice=option), columns={"offer": "a,b"}) == expected


@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda t: t.assign(action=t.choice), "choice and action could each be the choice"),
        (lambda t: t.drop(columns="reward"), "no reward column"),
        (lambda t: t.drop(columns="block"), "trial 1 appears twice"),
        (lambda t: t.assign(reward="win"), "reward of trial 1 is not a number"),
        (lambda t: t.assign(reward="1,250"), "thousands"),
        (lambda t: t.assign(choice=1), "only the arm 1"),
        (lambda t: t[:0], "no trials"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_named(spoil, message, clean):
    with pytest.raises(InputError, match=message):
        read_choices(spoil(clean))


def test_a_named_column_settles_a_doubt(clean):
    assert essence(clean.assign(action=0), columns={"choice": "Choice"}) == essence(clean)


def test_bad_subjects_and_files_are_set_aside_and_names_stay_text(clean, tmp_path, command):
    odd = clean[:40].assign(subject="odd", choice=np.resize([1, 2, 7], 40))
    good = clean.replace({"subject": {"s1": "=1+1", "s2": "007"}})
    pd.concat([good, odd, clean[:40].assign(subject="copy")]).to_csv(tmp_path / "a.csv", index=False)
    savemat(tmp_path / "short.mat", {"data": {"choice": np.ones(135), "outcome": np.ones(16)}})
    (tmp_path / "broken.xlsx").write_text("no")
    done = command("fit", ".", "--out", "out/fits.csv")
    fits = pd.read_csv(tmp_path / "out/fits.csv", dtype={"subject": str}).set_index("subject")
    assert set(fits.dropna(subset="nll").index) == {"'=1+1", "007", "s10", "copy"}
    assert "135 in choice and 16 in outcome" in fits["flags"]["short.mat"] and "'7'" in fits["flags"]["odd"]
    assert "Duplicate" in done.stdout and "broken.xlsx" in done.stdout

    refused = command("fit", "short.mat", "--out", "none.csv")
    assert refused.returncode == 2 and "short.mat" in refused.stderr and not (tmp_path / "none.csv").exists()
    assert "is one of the data files" in command("fit", ".", "--out", "a.csv").stderr


@given(st.lists(st.lists(st.sampled_from(["1", "2", "0", "-1", "", "x", '"', "1,5", "12"]), max_size=5), max_size=8))
def test_any_cells_give_trials_or_a_message(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("fuzz") / "data.csv"
    path.write_text("choice;reward;trial;type\n" + "\n".join(map(";".join, rows)))
    try:
        assert np.isfinite(neurorl.fit(path).nll).all()
    except InputError as error:
        assert str(error)
