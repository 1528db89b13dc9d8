import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import neurorl
from neurorl import InputError, make_task
from neurorl.tasks import TASKS, from_map, from_matrices

MAP = "S.#G\n.P..\n....\n"
TABLES = ("probability", "next_state", "reward", "start", "terminal")


def same(one, other):
    return all(np.array_equal(getattr(one, name), getattr(other, name)) for name in TABLES)


def chain():
    P = np.zeros((3, 2, 3))
    P[0, 0, 1] = P[0, 1, 0] = P[1, :, 2] = 1
    return {"P": P, "R": P * [0, 0, 1], "start": np.array([1.0, 0, 0]), "terminal": np.array([False, False, True])}


@pytest.mark.parametrize(
    "name", [*(name for name in TASKS if name != "testbed"), "gym:FrozenLake-v1", "gym:CliffWalking-v1"]
)
def test_agents_sample_each_task_from_its_tables(name, seed):
    task = make_task(name)
    run = neurorl.simulate(task, agents=200, steps=500, alpha_actor=0, seed=seed)
    s, a, after, reward = (run[key].values for key in ("state", "action", "next_state", "reward"))
    epoch = task.epochs(200, 500)
    match = (task.next_state[epoch, s, a] == after[..., None]) & (task.reward[epoch, s, a] == reward[..., None])
    assert ((match * task.probability[epoch, s, a]).sum(-1) > 0).all()
    surprise = reward - (task.probability * task.reward).sum(-1)[epoch, s, a]
    assert abs(surprise.mean()) <= 5 * surprise.std() / np.sqrt(surprise.size)
    ended = (run.terminal | run.timeout).values[:, :-1]
    assert (s[:, 1:] == after[:, :-1])[~ended].all()
    assert (task.start[s[:, 1:][ended]] > 0).all()
    assert (np.diff(run.episode) == ended).all()


def test_cliff_is_gymnasiums_cliff():
    assert same(make_task("cliff"), make_task("gym:CliffWalking-v1"))


def test_frozen_lake_tables_match_the_stepped_environment():
    task, env = make_task("gym:FrozenLake-v1", is_slippery=False), gymnasium.make("FrozenLake-v1", is_slippery=False)
    state, _ = env.reset(seed=0)
    for action in np.random.default_rng(0).integers(4, size=500):
        after, reward, terminated, truncated, _ = env.step(int(action))
        at = 0, state, action, 0
        assert (after, reward, terminated) == (task.next_state[at], task.reward[at], task.terminal[after])
        state = env.reset()[0] if terminated or truncated else after
    assert task.time_limit == 100


@pytest.mark.parametrize(("volatility", "switches"), [("high", [17, 32, 51, 69, 84, 101, 120]), ("low", [35, 65, 100])])
def test_gambling_schedule(volatility, switches):
    task = make_task("gambling", volatility=volatility)
    pays = (task.probability * task.reward).sum(-1)[task.schedule, 0]
    assert pays.shape == (135, 2) and pays[0] == pytest.approx([0.7, 0.3]) and pays.sum(1) == pytest.approx(1)
    assert (np.flatnonzero(np.diff(pays[:, 0])) + 1).tolist() == switches


def test_bandits_reverse_drift_and_scatter(seed):
    def means(**options):
        task = make_task("bandit", **options)
        return (task.probability * task.reward).sum(-1)[task.schedule, 0]

    assert means(means=[0.1, 0.9], reverse_every=2)[:, 0] == pytest.approx([0.1, 0.1, 0.9, 0.9])
    assert np.diff(means(kind="gaussian", drift=0.1), axis=0).std() == pytest.approx(0.1, rel=0.05)
    assert 0 <= means(drift=0.1).min() < 0.01 and 0.99 < means(drift=0.1).max() <= 1
    reward = neurorl.simulate("bandit", means=[3, 3], kind="gaussian", reward_sd=2, agents=200, seed=seed).reward
    assert (float(reward.mean()), float(reward.std())) == pytest.approx((3, 2), abs=0.05)


def test_walls_pits_costs_and_slip():
    task = from_map(MAP, step_cost=0.1, slip=0.2)
    assert task.layout.tolist() == [[0, 1, -1, 2], [3, 4, 5, 6], [7, 8, 9, 10]]
    assert np.flatnonzero(task.terminal).tolist() == [2, 4]
    right_from_1 = 0, 1, 1  # into the wall, or slipping down into the pit or up into the edge
    assert task.next_state[right_from_1].tolist() == [1, 4, 1]
    assert task.probability[right_from_1] == pytest.approx([0.8, 0.1, 0.1])
    assert task.reward[right_from_1] == pytest.approx([-0.1, -1.1, -0.1])


@pytest.mark.parametrize(
    "text",
    [
        MAP.lower(),
        "\ufeff" + MAP.replace("\n", "\r\n"),
        "\n  S.#G  \n\n  .P..\n  ....",
        "SF#G\nFHFF\nFFFF",
        *("\n".join(gap.join(row) for row in MAP.split()) + f"\n{gap * 3}\n" for gap in (" ", ",", ";", "\t", ", ")),
    ],
)
def test_maps_as_people_save_them(text, tmp_path):
    (tmp_path / "map.txt").write_bytes(text.encode())
    assert same(make_task(tmp_path / "map.txt"), from_map(MAP))


@given(st.text(".#SGPCx ,\n", max_size=30))
def test_any_text_is_a_map_or_a_clear_error(text):
    try:
        task = from_map(text)
    except InputError as error:
        assert "map" in str(error) or "never end" in str(error)
    else:
        assert task.n_states == sum(map(text.count, ".SGPC"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("S..\n.G", "ragged: line 2 has 2 cells"),
        ("My maze\nS.G", "line 1 of the map has 'M'"),
        ("#####\n#S G#\n#####", "line 2 of the map has ' '"),
        ("S#G", "never end"),
        ("", "empty"),
    ],
)
def test_bad_maps(text, cause):
    with pytest.raises(InputError, match=cause):
        from_map(text)


def test_npz_round_trip(tmp_path):
    np.savez(tmp_path / "chain.npz", **{name.upper(): array for name, array in chain().items()})
    assert neurorl.solve(tmp_path / "chain.npz", gamma=0.5).value.values == pytest.approx([0.5, 1, 0])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"P": chain()["P"] * 0.9}, "state 0, action 0: the probabilities sum to 0.9"),
        ({"P": chain()["P"] * 2 - 1 / 3}, "negative"),
        ({"R": chain()["R"] * np.nan}, "reward is not a number"),
        ({"R": np.zeros((3, 2))}, "R has the shape"),
        ({"start": [0.5, 0, 0]}, "sum to 0.5"),
        ({"start": [0, 0, 1]}, "both a start and terminal"),
        ({"terminal": [2]}, "true or false"),
        ({"P": np.tile(np.eye(3)[:, None], (1, 2, 1))}, "can never end"),
    ],
)
def test_bad_matrices(change, cause):
    with pytest.raises(InputError, match=cause):
        from_matrices(**chain() | change)


def test_npz_is_never_unpickled(tmp_path):
    np.savez(tmp_path / "bad.npz", **chain() | {"R": np.array([{}], object)})
    with pytest.raises(InputError, match="allow_pickle"):
        make_task(tmp_path / "bad.npz")
