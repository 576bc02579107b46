"""Results as a CSV file in which a nickname stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext, pgettext

from studio.players.results import Result

# Quotes do not keep a spreadsheet from reading a formula, a number, a date or a truth value. An apostrophe does.
NOT_TEXT = re.compile(
    r"[\d!-@\[-`{-~¢-¥€−]|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d", re.IGNORECASE
)


def as_text(nickname: str) -> str:
    return f"'{nickname}" if NOT_TEXT.match(unicodedata.normalize("NFKC", nickname)) else nickname


def results_csv(results: Sequence[Result]) -> bytes:
    """With a BOM, without which Excel garbles Chinese."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(
        [
            gettext("Nickname"),
            gettext("Version"),
            gettext("Best score, as the browser reported it"),
            gettext("Highest level won"),
            pgettext("of a game", "Rounds"),
            pgettext("rounds", "Finished"),
            gettext("Last played"),
        ]
    )
    zone = timezone.get_current_timezone()
    for one in results:
        score = int(one.best_score) if one.best_score is not None and one.best_score.is_integer() else one.best_score
        level = one.level if one.level_count else None
        seen = f"{one.last_seen.astimezone(zone):%Y-%m-%d %H:%M}" if one.version_number else None
        writer.writerow([as_text(one.name), one.version_number, score, level, one.rounds, one.finished, seen])
    return text.getvalue().encode("utf-8-sig")
