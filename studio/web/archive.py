"""A project as a ZIP file, out and in."""

import io
import stat
import zlib
from collections import Counter
from pathlib import PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from harness.messages import say
from harness.project.files import Files, ProjectError, check_project, check_size, decode_file, is_project_file
from harness.untrusted.confined import one_at_a_time

LOGIC_FILE = "game-logic.js"
ENCRYPTED, UTF8_NAME = 0x1, 0x800
MAX_ENTRIES = 20_000
ENTRY_SIGNATURE = b"PK\x01\x02"


def write_zip(files: Files, page: str) -> bytes:
    """itch.io wants index.html at the top; with the source beside it, the same folder can be judged or imported."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, text in {"index.html": page, **files}.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def read_zip(upload: IO[bytes]) -> Files:
    """The project in a ZIP, at any depth. Other files, such as evidence or what macOS adds, are left alone."""
    try:
        with one_at_a_time:
            # ZipFile lists every entry as it opens, whatever number the file claims to have.
            if upload.read().count(ENTRY_SIGNATURE) > MAX_ENTRIES:
                raise ProjectError(say("The ZIP holds over 20,000 files. Zip the game's folder alone."))
            with ZipFile(upload) as archive:
                entries = project_entries(archive)
                files = {name: decode_file(name, read_entry(archive, entry)) for name, entry in entries.items()}
    except (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError):
        raise ProjectError(say("This is not a ZIP file, or it is damaged. Zip the game's folder again.")) from None
    check_project(files)
    return files


def read_entry(archive: ZipFile, entry: ZipInfo) -> bytes:
    """Asked for no size, ZipFile unpacks gigabytes before it cuts them to the size that the entry claims."""
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)


def project_entries(archive: ZipFile) -> dict[str, ZipInfo]:
    paths = [(entry_path(entry), entry) for entry in archive.infolist() if not entry.filename.endswith("/")]
    folder = project_folder([path for path, _ in paths])
    entries = [(path.name, entry) for path, entry in paths if path.parent == folder and is_project_file(path.name)]
    check_size(len(entries), sum(entry.file_size for _, entry in entries))
    counts = Counter(name for name, _ in entries)
    for name, entry in entries:
        if counts[name] > 1:
            raise ProjectError(say("The ZIP holds {name} twice. Zip the game's folder again.", name=name))
        check_entry(name, entry)
    return dict(entries)


def entry_path(entry: ZipInfo) -> PurePosixPath:
    # macOS writes UTF-8 names without saying so, and PowerShell writes backslashes.
    name = entry.filename if entry.flag_bits & UTF8_NAME else entry.filename.encode("cp437").decode(errors="replace")
    return PurePosixPath(name.replace("\\", "/"))


def project_folder(paths: list[PurePosixPath]) -> PurePosixPath:
    folders = sorted({path.parent for path in paths if path.name == LOGIC_FILE})
    if not folders:
        raise ProjectError(say("The ZIP holds no game project: there is no {name} in it.", name=LOGIC_FILE))
    if len(folders) > 1:
        names = ", ".join(f"{folder}/" for folder in folders[:5])
        raise ProjectError(say("The ZIP holds more than one project ({names}). Zip one of them alone.", names=names))
    return folders[0]


def check_entry(name: str, entry: ZipInfo) -> None:
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise ProjectError(say("{name} must be a plain file, not a link or a folder.", name=name))
    if entry.flag_bits & ENCRYPTED:
        raise ProjectError(say("The ZIP has a password. Zip the game's folder again without one."))
    # Python unpacks the other methods with no bound on memory, whatever size the entry claims.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ProjectError(say("{name} is packed in an unusual way. Zip it again with the Deflate method.", name=name))
