"""Matching text whatever its case, in any script and on any database.

SQLite folds the case of ASCII only, and PostgreSQL of what its locale knows. So other letters that have a case are
matched by a pattern that spells out each of their forms.
"""

import re
from unicodedata import normalize

from django.db.models import Q

MAX_WORDS = 10
MAX_WORD_CHARS = 200


def forms_of(letter: str) -> list[str]:
    # A Greek word ends in a sigma of its own, which no change of case leads to.
    final = "ς" if letter.upper() == "Σ" else letter
    return sorted({letter, letter.lower(), letter.upper(), letter.title(), letter.upper().lower(), final})


def matching(field: str, text: str, *, whole: bool = False) -> Q:
    text = normalize("NFC", text)
    if all(letter.isascii() or letter.lower() == letter.upper() for letter in text):
        return Q((f"{field}__iexact" if whole else f"{field}__icontains", text))
    pattern = "".join(f"(?:{'|'.join(map(re.escape, forms_of(letter)))})" for letter in text)
    return Q((f"{field}__regex", f"^{pattern}$" if whole else pattern))


def containing(words: str, *fields: str) -> Q:
    """Each of the words is in one of the fields."""
    return Q(
        *(
            Q(*(matching(field, word[:MAX_WORD_CHARS]) for field in fields), _connector=Q.OR)
            for word in words.split()[:MAX_WORDS]
        )
    )
