"""The parts of the docs that are generated from the code. To update them: `python -m tests.support.reference`."""

import json
import re
from pathlib import Path

from generation.create import GRAPH
from generation.design import Design
from generation.report import Report
from generation.review.table import TABLE
from generation.runner.graph import END, Graph
from generation.starters import STARTERS

DOCS = Path(__file__).parent.parent.parent / "docs"


def mermaid(graph: Graph) -> str:
    lines = [f'start(["start"]) -- "{label}" --> {target}' for label, target in graph.entries.items()]
    # Mermaid reserves the word "end".
    lines += [
        f'{source} -- "{label}" --> ' + ('stop(["end"])' if target == END else target)
        for source, label, target in graph.edges
    ]
    return "\n  ".join(["flowchart TD", *lines])


def schemas():
    found = {"design": Design.model_json_schema(), "verdict": Report.model_json_schema(mode="serialization")}
    return found | {f"starter-{starter.id}": starter.config.model_json_schema() for starter in STARTERS.values()}


def decision_table():
    rows = [
        f"| {row.case} | {' | '.join(row.decisions)} | {f'`{row.reason}`' if row.reason else ''} |" for row in TABLE
    ]
    return "\n".join(["| case | round 0 | round 1 | reason |", "| --- | --- | --- | --- |", *rows])


def architecture():
    page = (DOCS / "architecture.md").read_text(encoding="utf-8")
    for name, text in {"graph": f"```mermaid\n{mermaid(GRAPH)}\n```", "decision table": decision_table()}.items():
        start, end = f"<!-- generated: {name} -->\n", "<!-- end -->"
        page, count = re.subn(f"{start}.*?{end}", f"{start}{text}\n{end}", page, count=1, flags=re.DOTALL)
        assert count, f"architecture.md has no place for the {name}"
    return page


def generated_files():
    files = {
        DOCS / "schemas" / f"{name}.json": json.dumps(schema, indent=2, ensure_ascii=False) + "\n"
        for name, schema in schemas().items()
    }
    return files | {DOCS / "architecture.md": architecture()}


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
