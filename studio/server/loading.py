"""What a process that serves for days does once, so that no request or job has to wait for it."""

import gc
from importlib import import_module

# At Python's 700, a page that reads a long recording or many verdicts spends most of its time in the collector.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


def load_for_good(*modules: str) -> None:
    """Import these and the model library, and have the collector pass over them. It took 120 ms to walk them all."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    for name in (*modules, "generation.llm.wire"):
        import_module(name)
    gc.freeze()
