"""How apps take part in jobs. They call these in `AppConfig.ready`, with dotted names to be imported later."""

KINDS: dict[str, str] = {}
END_HOOKS: list[str] = []
LOOPS: list[str] = []


def register_kind(kind: str, function: str) -> None:
    """`function(attempt: Attempt) -> Ending` does the job. After a crash it is called again."""
    KINDS[kind] = function


def on_job_end(function: str) -> None:
    """`function(job)` runs once for every job, in the transaction that ends it, however it ends."""
    END_HOOKS.append(function)


def run_beside_workers(function: str) -> None:
    """`function(stop: threading.Event)` runs in a thread of every worker process, and is restarted if it ends."""
    LOOPS.append(function)
