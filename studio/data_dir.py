"""What the studio keeps in its data directory besides the database and the evidence."""

import hashlib
import secrets
import stat
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from harness.messages import ExplainedError, say

MAX_SOCKET_PATH_BYTES = 100
DEFAULT_PORT = 8000
DATABASE_FILE, STORAGE_FOLDER, KEY_FILE = "ninegate.sqlite3", "storage", "secret-key"
OUR_ENTRIES = (
    f"{DATABASE_FILE}*",
    STORAGE_FOLDER,
    KEY_FILE,
    "secret-key.lock",
    "migrate.lock",
    "serve.lock",
    "redis.sock",
    "redis.log",
    "address",
)


def close_to_others(path: Path) -> None:
    """Leave it to its owner and its group. Where that is not in our power, `doctor` reports what is exposed."""
    with suppress(OSError):
        mode = path.stat().st_mode
        if mode & 0o007 and not mode & stat.S_ISVTX:  # A sticky folder, such as /tmp, is everybody's.
            path.chmod(mode & 0o7770)


def prepare(folder: Path, *, with_database: bool) -> str:
    """Make the directory if need be, keep other users out of what we store there, and return its secret key."""
    path = folder / KEY_FILE
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / STORAGE_FOLDER).mkdir(mode=0o700, exist_ok=True)
        # SQLite would make it readable by all. Opening it when it exists would drop this process's locks on it.
        with suppress(FileExistsError):
            if with_database:
                (folder / DATABASE_FILE).touch(mode=0o600, exist_ok=False)
        ours = {entry for pattern in OUR_ENTRIES for entry in folder.glob(pattern)}
        # A folder that also holds other things, such as /tmp, is not ours to close.
        for entry in [folder] if ours >= set(folder.iterdir()) else ours:
            close_to_others(entry)
        with FileLock(folder / "secret-key.lock"):
            path.touch(mode=0o600)
            if not path.read_text():
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text()
    except OSError as error:
        raise ExplainedError(
            say(
                "The data directory {folder} cannot be written ({cause}). Set NINEGATE_DATA_DIR to another.",
                folder=str(folder),
                cause=str(error.strerror),
            )
        ) from None


def redis_socket(folder: Path, secret_key: str) -> Path:
    path = folder / "redis.sock"
    if len(bytes(path)) <= MAX_SOCKET_PATH_BYTES:
        return path
    # Too long for a Unix socket. The secret keeps other users from taking the shared name first.
    return Path("/tmp") / f"ninegate-{hashlib.sha256(f'{folder}{secret_key}'.encode()).hexdigest()[:24]}.sock"


def remember_address(folder: Path, url: str) -> None:
    (folder / "address").write_text(url)


def last_address(folder: Path) -> str:
    """Where `serve` last listened, for links that other commands print."""
    path = folder / "address"
    return path.read_text() if path.exists() else f"http://127.0.0.1:{DEFAULT_PORT}"
