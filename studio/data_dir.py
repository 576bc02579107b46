"""What the studio keeps in its data directory besides the database and the evidence."""

import hashlib
import secrets
from pathlib import Path

from filelock import FileLock

from harness.messages import ExplainedError, say

MAX_SOCKET_PATH_BYTES = 100
DEFAULT_PORT = 8000


def prepare(folder: Path) -> str:
    """Make the directory if need be, and return its secret key."""
    path = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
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
