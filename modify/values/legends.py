"""The legend in a level's comment, which says what its characters stand for."""

import re

# As in `Levels: # wall, '.' = floor, space: 空地`.
LEGEND_ITEM = re.compile(r"""(?:(space|空格)|(["'`])(.)\2|([^\w\s]|[!-~](?![A-Za-z]))) ?[=:：]? ?([^\W\d].*)""")


def read_legend(label: str) -> tuple[str, dict[str, str]]:
    """The label without its legend, and what each character stands for."""
    comment, dot, part = label.partition(" · ")
    title, *rest = re.split("[:：(（]", comment, maxsplit=1)
    items = (item.strip(" )）") for item in re.split("[,，;；、]", rest[0] if rest else ""))
    found = filter(None, map(LEGEND_ITEM.fullmatch, items))
    legend = {" " if each[1] else each[3] or each[4]: each[5] for each in found}
    return (title.strip() + dot + part, legend) if len(legend) > 1 else (label, {})
