import asyncio
import shutil
import subprocess
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import django
from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import DatabaseError, connection
from redis import RedisError

from generation.llm import Gateway, Models
from harness.browser.chromium import Chromium, LocalChromium, browser_account
from harness.messages import ExplainedError, say
from harness.project import toolchain
from studio.config import env_files
from studio.data_dir import DATABASE_FILE, KEY_FILE
from studio.games.storage_probe import try_a_file
from studio.judging import shared_judge
from studio.startup import migrate, redis_program


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def try_esbuild() -> str:
    toolchain.script("host")
    return f"version {toolchain.esbuild('--version', folder=Path(tempfile.gettempdir())).stdout.strip()}"


def try_browser() -> str:
    shared_judge().check_ready()
    return "it opens a page"


def try_containment() -> str:
    async def start() -> Chromium:
        browser = await Chromium.start(settings.BROWSER)
        await browser.close()
        return browser

    browser = asyncio.run(start())
    if not isinstance(browser, LocalChromium):
        return "the browser runs elsewhere, and what it can read there was not checked"
    if browser.sandboxed:
        return f"{browser.executable} runs in its own sandbox"
    private = [*env_files(), *settings.DATA_DIR.glob(f"{DATABASE_FILE}*"), settings.DATA_DIR / KEY_FILE]
    private += [Path(default_storage.location)] if isinstance(default_storage, FileSystemStorage) else []
    if exposed := [str(path) for path in private if browser_can_read(path)]:
        message = say(
            "The browser runs as nobody with no sandbox, and can read {paths}. Close each with chmod 600, "
            "or 700 for a folder, and give it to root.",
            paths=", ".join(exposed),
        )
        raise ExplainedError(message)
    return f"{browser.executable} runs as nobody with no sandbox, and can read neither the data directory nor .env"


def browser_can_read(path: Path) -> bool:
    return subprocess.run(["/bin/sh", "-c", 'test -r "$0"', path], timeout=60, **browser_account()).returncode == 0


def try_fonts() -> str:
    if not shutil.which("fc-list"):
        return "not checked, as there is no fc-list"
    for script, pattern, package in (
        ("emoji", ":charset=1f41f", "fonts-noto-color-emoji"),
        ("Chinese", ":lang=zh-cn", "fonts-wqy-microhei"),
    ):
        if not subprocess.run(["fc-list", pattern], capture_output=True, timeout=60).stdout:
            message = say(
                "No font has {script}, so games show boxes. Install {package}.", script=script, package=package
            )
            raise ExplainedError(message)
    return "emoji and Chinese"


def try_redis() -> str:
    from studio.jobs.queues import redis

    if settings.PRIVATE_REDIS_SOCKET:
        subprocess.run([redis_program(), "--version"], capture_output=True, check=True, timeout=60)
        return f"serve starts {redis_program()} on a private socket"
    try:
        redis().ping()
    except RedisError as error:
        raise ExplainedError(say("It does not answer ({cause}). Check REDIS_URL.", cause=str(error))) from None
    return "REDIS_URL answers"


def try_database() -> str:
    from studio.health import database_takes_writes

    migrate()
    if not database_takes_writes():
        raise ExplainedError(
            say("It takes no writes. Another program holds its lock, or its disk is full or read-only.")
        )
    return f"{connection.display_name}, {connection.settings_dict['NAME']}"


def try_storage() -> str:
    if cause := try_a_file():
        raise ExplainedError(say("It cannot be written ({cause}). Check NINEGATE_STORAGE.", cause=cause))
    return "it can be written"


def try_model(gateway: Gateway, name: str) -> str:
    call = Models(gateway, choice=name).ping()
    price = "its price is unknown" if call.cost_dollars is None else "its price is known"
    return " ".join([f"it answered in {call.duration_ms / 1000:.1f} s; {price}.", *map(str, call.warnings)])


def report(name: str, trial: Callable[[], str]) -> bool:
    try:
        print(f"ok    {name}: {trial()}", flush=True)
    except ExplainedError as error:
        print(f"FAIL  {name}: {error.message}", flush=True)
        return False
    return True


def run(arguments: Namespace) -> int:
    django.setup()
    from studio.endpoints.current import gateway

    trials: dict[str, Callable[[], str]] = {
        "esbuild": try_esbuild,
        "browser": try_browser,
        "containment": try_containment,
        "fonts": try_fonts,
        "Redis": try_redis,
        "database": try_database,
        "storage": try_storage,
    }
    results = [report(name, trial) for name, trial in trials.items()]
    configured = None
    # The desk's models are in the database, which may be down or not yet made.
    with suppress(DatabaseError):
        configured = gateway()
    if configured:
        results += [report(f"model {name}", partial(try_model, configured, name)) for name in configured.routes.models]
        for name in configured.routes.image_models:
            print(f"skip  image model {name}: a picture costs money. Test it under Admin > Models.")
    else:
        print("none  model: games are made from starters. Admin > Models, or NINEGATE_MODEL, connects one.")
    return 0 if all(results) else 1
