"""Keeps the Chinese catalogue in step with the source: `python -m studio.web.catalogue`.

Run it after changing a text, fill in the new entries of django.po, and run it again to compile them.
The compiled file is committed, so that neither a checkout nor a wheel needs GNU gettext.
"""

import ast
import io
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("studio", "modify", "generation", "harness")
PO_FILE = ROOT / "studio/locale/zh_Hans/LC_MESSAGES/django.po"
MO_FILE = PO_FILE.with_suffix(".mo")
SINGULAR_CALLS = {"say", "_", "gettext", "gettext_lazy", "gettext_noop"}
PLURAL_CALLS = {"ngettext", "ngettext_lazy"}
CONTEXT_CALLS = {"pgettext", "pgettext_lazy"}
# Django shows this text, but its own Chinese catalogue has only an earlier wording of it.
SHORT_PASSWORD = (
    "This password is too short. It must contain at least %d character.",
    "This password is too short. It must contain at least %d characters.",
)

# The text, or its singular and plural, and its context.
Text = tuple[str | tuple[str, ...], str | None]


def python_texts(source: str) -> Iterator[Text]:
    """Walks the syntax tree, because Babel's own extractor loses a call that has another call among its arguments."""
    for call in ast.walk(ast.parse(source)):
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            continue
        literals = [arg.value for arg in call.args if isinstance(arg, ast.Constant) and isinstance(arg.value, str)]
        if call.func.id in SINGULAR_CALLS and literals:
            yield literals[0], None
        elif call.func.id in PLURAL_CALLS:
            yield (literals[0], literals[1]), None
        elif call.func.id in CONTEXT_CALLS:
            yield literals[1], literals[0]


def template_texts(source: str) -> Iterator[Text]:
    # What templatize writes is only nearly Python: the template's indentation would stop the tokenizer.
    code = "\n".join(line.strip() for line in templatize(source).splitlines())
    for _, text, _, context in extract("python", io.BytesIO(code.encode())):
        yield text, context


def source_texts() -> Catalog:
    """Every text that the product can show, untranslated."""
    catalogue = Catalog(locale="zh_Hans", project="Ninegate", header_comment="", fuzzy=False)
    catalogue.add(SHORT_PASSWORD, locations=[("studio/web/catalogue.py", 0)])
    paths = [path for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    for path in sorted([*paths, *(ROOT / "templates").rglob("*.html")]):
        if "node_modules" in path.parts:
            continue
        texts = python_texts if path.suffix == ".py" else template_texts
        for text, context in texts(path.read_text(encoding="utf-8")):
            catalogue.add(text, context=context, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    return catalogue


def read_catalogue() -> Catalog:
    with PO_FILE.open("rb") as file:
        return read_po(file, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    buffer = io.BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


def untranslated(catalogue: Catalog) -> list[str]:
    return [str(entry.id) for entry in catalogue if entry.id and not any(entry.string or "")]


def main() -> None:
    catalogue = read_catalogue()
    catalogue.update(source_texts(), no_fuzzy_matching=True, update_creation_date=False)
    with PO_FILE.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    MO_FILE.write_bytes(compiled(read_catalogue()))
    print(f"{len(catalogue)} texts, {len(untranslated(catalogue))} still to translate in {PO_FILE.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
