"""The deep actor-critic. It needs the optional extra: pip install 'neurorl[deep]'."""
