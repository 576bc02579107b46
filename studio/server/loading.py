"""What a process that serves for days does once, so that no request or job has to wait for it."""

import gc
from importlib import import_module


def load_for_good(*modules: str) -> None:
    """Import these and the model library, and have the collector pass over them. It took 120 ms to walk them all."""
    for name in (*modules, "generation.llm.wire"):
        import_module(name)
    gc.freeze()
