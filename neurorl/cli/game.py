"""`neurorl tictactoe`."""

import click


@click.command()
@click.option("--train-against", "opponent", default="self", help="self (default), random or minimax.")
@click.option("--games", default=2_000_000, help="Games to train for (default: 2000000).")
@click.option("--second", is_flag=True, help="Let the agent begin.")
@click.option("--seed", default=0, help="Random seed (default: 0).")
def tictactoe(opponent: str, games: int, second: bool, seed: int) -> None:
    """Train an agent, then play it."""
    import numpy as np

    from neurorl.tabular.tictactoe import AFTER, CELLS, MOVES, OVER, WON, train

    agent, rng, board = train(opponent, games, seed=seed), np.random.default_rng(seed), 0

    def show() -> None:
        marks = [f"{cell}XO"[mark] for cell, mark in enumerate(CELLS[board], 1)]
        click.echo("\n" + "\n".join(" ".join(marks[row : row + 3]) for row in (0, 3, 6)))

    while not OVER[board]:
        if MOVES[board] % 2 != second:
            board = agent.move(board, rng)
            continue
        show()
        free = click.Choice([str(cell + 1) for cell in np.flatnonzero(AFTER[board] >= 0)])
        board = AFTER[board, int(click.prompt(f"Your {'XO'[second]}", type=free, show_choices=False)) - 1]
    show()
    click.echo("A draw." if not WON[board] else "You win." if MOVES[board] % 2 != second else "The agent wins.")
