import re

import pytest
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils import translation

from studio.web.catalogue import MO_FILE, compiled, read_catalogue, source_texts, untranslated

UPDATE = "run: python -m studio.web.catalogue"
# Both kinds of placeholder, an escaped percent sign, a stray brace, and the tags that a template leaves unescaped.
PLACEHOLDER = re.compile(r"\{[^{}]*\}|[{}]|%\(\w+\)[.\d]*[a-z]|%[%sd]|</?\w+>")


def texts(catalogue):
    return {(entry.id, entry.context) for entry in catalogue if entry.id}


def test_the_catalogue_holds_every_text_of_the_source_and_no_other():
    assert texts(read_catalogue()) == texts(source_texts()), UPDATE


def test_every_text_is_translated():
    catalogue = read_catalogue()
    assert untranslated(catalogue) == []
    # A fuzzy entry is left out of the compiled file, so it would show in English.
    assert [entry.id for entry in catalogue if entry.fuzzy] == []


def test_the_compiled_file_matches_the_catalogue():
    assert MO_FILE.read_bytes() == compiled(read_catalogue()), UPDATE


def test_each_translation_has_exactly_the_placeholders_of_its_source():
    # Chinese has one form, which stands for the English plural.
    pairs = [
        (entry.id[1], entry.string[0]) if entry.pluralizable else (entry.id, entry.string) for entry in read_catalogue()
    ]
    unlike = [
        (english, chinese)
        for english, chinese in pairs
        if english and sorted(PLACEHOLDER.findall(english)) != sorted(PLACEHOLDER.findall(chinese))
    ]
    assert unlike == []


def test_the_studio_reads_the_compiled_file():
    with translation.override("zh-hans"):
        assert translation.gettext("The nine gates") == "九项检查"


def test_a_short_password_is_refused_in_chinese():
    with translation.override("zh-hans"), pytest.raises(ValidationError, match="密码太短，至少需要 8 个字符"):
        validate_password("x7!")
