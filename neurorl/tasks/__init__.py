"""What an agent faces."""

from neurorl.tasks.bandits import bandit, gambling
from neurorl.tasks.catalogue import TASKS, TaskLike, make_task
from neurorl.tasks.grids import cliff, from_map, gridworld
from neurorl.tasks.mdps import from_matrices, random_mdp
from neurorl.tasks.task import Task

__all__ = [
    "TASKS", "Task", "TaskLike", "bandit", "cliff", "from_map", "from_matrices", "gambling", "gridworld",
    "make_task", "random_mdp",
]  # fmt: skip
