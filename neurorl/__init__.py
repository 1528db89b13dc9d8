"""A dopamine actor-critic as a table, a rate network and a spiking network."""

import lazy_loader

__version__ = "0.1.0"
# The names in __init__.pyi load on first use, so that `import neurorl` and `neurorl --help` are instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
