from generation.runner.outcome import Reason
from tests.support.reference import DOCS, generated_files


def test_the_schemas_and_the_diagram_have_not_drifted_from_the_code():
    files = generated_files()
    stale = [path.name for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text]

    assert stale == [], "Run: python -m tests.support.reference"
    assert set((DOCS / "schemas").iterdir()) < set(files)


def test_every_reason_is_documented():
    page = (DOCS / "architecture.md").read_text("utf-8")

    assert [reason for reason in Reason if f"`{reason}`" not in page] == []
