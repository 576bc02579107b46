"""The web server's peak memory, its decoders included, when the costliest files arrive together at each door."""

import argparse
import base64
import io
import json
import re
import struct
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from zipfile import ZIP_DEFLATED, ZipFile

import httpx2
import psutil
import pyvips
from openpyxl import Workbook
from PIL import Image

from bench.fuzz_api import KEY, make_first_game
from harness.project.files import MAX_TOKENS, REQUIRED_FILES, TOKEN
from tests.support.servers import children_running, clean_environment, ninegate, serving

TARGET_MB = 400
Send = Callable[[], httpx2.Response]
SIGN_IN = """
from django.test import Client
from studio.accounts.services import invite
from studio.games.models import Game
client, admin = Client(), invite(name='bench', admin=True, level=None)
client.force_login(admin)
Game.objects.update(owner=admin)
print(client.cookies['sessionid'].value)
"""


def saved(format: str, mode: str, size: tuple[int, int], **options: object) -> bytes:
    Image.new(mode, size, 1 if mode in ("1", "I;16") else "red").save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def pictures() -> Iterator[tuple[str, bytes]]:
    largest, photo = (8000, 8000), (4032, 3024)
    png = saved("PNG", "RGBA", largest, compress_level=1)
    yield "PNG, 64 MP", png
    yield "PNG, 64 MP, padded to 8 MB", png.ljust(8_000_000, b"\0")
    yield "PNG, 64 MP, 16-bit", saved("PNG", "I;16", largest, compress_level=1)
    yield "PNG, 64 MP, interlaced", pyvips.Image.new_from_buffer(png, "").pngsave_buffer(interlace=True, compression=1)
    yield "PNG, 32,000 wide", saved("PNG", "RGBA", (32_000, 2000), compress_level=1)
    yield "JPEG, 64 MP, CMYK", saved("JPEG", "CMYK", largest)
    yield "JPEG, 48 MP, progressive", saved("JPEG", "RGB", (8000, 6000), progressive=True)
    yield "JPEG, 64 MP, progressive", saved("JPEG", "RGB", largest, progressive=True, subsampling=0)
    yield "GIF, 64 MP", saved("GIF", "P", largest)
    yield "BMP, 64 MP", saved("BMP", "1", largest)
    yield "WebP, 64 MP", saved("WEBP", "RGB", largest, method=0)
    ramp = Image.merge("RGB", [Image.linear_gradient("L").rotate(turn).resize(largest) for turn in (0, 90, 180)])
    ramp.save(file := io.BytesIO(), "WEBP", lossless=True, method=0, quality=0)
    yield "WebP, 64 MP, lossless", file.getvalue()
    yield "AVIF, 12 MP", saved("AVIF", "RGB", photo, speed=10)
    yield "AVIF, 64 MP", saved("AVIF", "RGB", largest, speed=10)


def understated(entries: dict[str, bytes], name: str) -> bytes:
    """A ZIP whose last entry says that it is 100 bytes, and is 600 MB."""
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for other in entries.keys() - {name}:
            archive.writestr(other, entries[other])
        with archive.open(name, "w") as entry:
            for _ in range(600):
                entry.write(b" " * 2**20)
    content = bytearray(file.getvalue())
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 100)
    return bytes(content)


def zipped(entries: dict[str, bytes]) -> bytes:
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return file.getvalue()


def cases(client: httpx2.Client, files: dict[str, str], sprite: str) -> Iterator[tuple[str, Send]]:
    def upload(path: str, field: str, name: str, content: bytes, **data: str) -> Send:
        return partial(client.post, path, files={field: (name, content)}, data=data)

    def api(path: str, body: object) -> Send:
        content = json.dumps(body, separators=(",", ":")).encode()
        return partial(client.post, path, content=content, headers={"Content-Type": "application/json"})

    def modify(source: dict[str, str], value: str) -> Send:
        patch = {"target": {"kind": "asset", "id": sprite}, "payload": {"value": value}}
        order = {"traceId": "t", "callback": {"target": "http://callbacks.invalid/"}, "modifyMode": "deterministic"}
        return api("/generate", order | {"modifyPatch": patch, "sourceProject": {"files": source}})

    project = dict.fromkeys(REQUIRED_FILES, b"")
    yield "Import: a ZIP that understates 600 MB", upload("/import/", "archive", "a.zip", understated(project, "a.js"))
    for count in (19_000, 80_000):
        many = zipped({f"{number:x}": b"" for number in range(count)})
        yield f"Import: {count:,} entries", upload("/import/", "archive", "a.zip", many)
    for name, content in pictures():
        yield f"Tune: {name}", upload("/versions/1/picture/", "picture", "a", content, key=sprite)
    png = saved("PNG", "RGBA", (8000, 8000), compress_level=1).ljust(2_900_000, b"\0")
    address = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    drawing = f'data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg">{"<g/>" * 900_000}</svg>'
    yield "Backend: PNG, 64 MP", modify(files, address)
    yield "Backend: an SVG of 900,000 elements", modify(files, drawing)
    yield (
        "Backend: 3.8 MB of dense code",
        modify(files | {"a.js": f"[{'0,' * 1_900_000}]"}, drawing.replace("<g/>", "")),
    )
    room = MAX_TOKENS - sum(len(TOKEN.findall(text)) for text in files.values())
    just_fits = files | {"a.js": f"[{'0,' * (room // 2 - 1)}]"}
    yield "Backend: the densest code that is taken", modify(just_fits, drawing.replace("<g/>", ""))
    yield "Backend: 8 MB of empty objects", api("/generate", {"modifyPatch": {"also": [{}] * 2_700_000}})
    yield "API: 8 MB of empty objects", api("/api/v1/modify/plan", {"baseVersionId": 1, "edits": [{}] * 2_700_000})
    yield "API: 49,000 empty objects", api("/api/v1/modify/plan", {"baseVersionId": 1, "edits": [{}] * 49_000})

    Workbook().save(file := io.BytesIO())
    with ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    styles = parts["xl/styles.xml"].replace(b"</cellXfs>", b"<xf/>" * 20_000_000 + b"</cellXfs>")
    batch = partial(upload, "/desk/batches/", "file", route="starter", cases="1")
    yield "Batch: .xlsx that understates 600 MB", batch("a.xlsx", understated(parts, "xl/styles.xml"))
    yield "Batch: .xlsx with 20 million styles", batch("a.xlsx", zipped(parts | {"xl/styles.xml": styles}))
    yield "Batch: 8 MB of short lines", batch("a.txt", b"ab\n" * 2_700_000)


def peak_mb(server: psutil.Process, send: Send, at_once: int) -> tuple[float, set[int]]:
    peak = 0
    with ThreadPoolExecutor(at_once) as pool:
        sent = [pool.submit(send) for _ in range(at_once)]
        while wait(sent, 0.005).not_done:
            with suppress(psutil.NoSuchProcess):
                # Until it has run its program, a child is counted with all of its parent's pages.
                family = [server, *(child for child in server.children() if child.cmdline() != server.cmdline())]
                peak = max(peak, sum(process.memory_info().rss for process in family))
    return peak / 2**20, {future.result().status_code for future in sent}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--at-once", type=int, default=3)
    parser.add_argument("--only", default="", help="a regular expression for the names of the cases")
    arguments, worst = parser.parse_args(), 0.0
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/log", "w") as log:  # noqa: PTH123
        backend = {"NINEGATE_CALLBACK_ORIGINS": "http://callbacks.invalid", "NINEGATE_CALLBACK_SECRET": "secret"}
        env = clean_environment(folder, NINEGATE_API_KEY=KEY, NINEGATE_PLANS_PER_MINUTE="1000", **backend)
        with serving(env, stdout=log, stderr=log) as studio:
            make_first_game(f"{studio.url}/api/v1")
            headers = {"Authorization": f"Bearer {KEY}", "X-CSRFToken": "a" * 32}
            with httpx2.Client(base_url=studio.url, headers=headers, trust_env=False, timeout=300) as client:
                session = ninegate("manage", "shell", "-v0", "-c", SIGN_IN, env=env).stdout.strip()
                client.cookies.update({"sessionid": session, "csrftoken": "a" * 32})
                with ZipFile(io.BytesIO(client.get("/versions/1/game.zip").content)) as archive:
                    files = {name: archive.read(name).decode() for name in archive.namelist() if name != "index.html"}
                [server] = children_running(studio, "daphne")
                print(f"{server.memory_info().rss / 2**20:4.0f} MB  at rest")
                for name, send in cases(client, files, "hero"):
                    if re.search(arguments.only, name):
                        started = time.monotonic()
                        peak, statuses = peak_mb(server, send, arguments.at_once)
                        print(f"{peak:4.0f} MB  {time.monotonic() - started:4.1f} s  {statuses}  {name}", flush=True)
                        worst = max(worst, peak)
    return int(worst > TARGET_MB)


if __name__ == "__main__":
    raise SystemExit(main())
