"""Abstract learners and exact solvers. Nothing here imports Brian2."""
