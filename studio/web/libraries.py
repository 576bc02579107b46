"""The errors of libraries that people meet most, as messages that can be translated.

A library gives only English text. Each template here is that text, so in English nothing changes, and a wording that
is not listed is shown as it came.
"""

import re
from string import Formatter

from harness.messages import Message, say

# The values of a message that may hold a library's text.
QUOTING_VALUES = ("error", "errors", "faults", "problem", "cause")
LONGEST_CHARS = 300
WORDINGS = (
    # V8
    say("ReferenceError: {name} is not defined"),
    say("ReferenceError: Cannot access '{name}' before initialization"),
    say("TypeError: Cannot read properties of {value} (reading '{name}')"),
    say("TypeError: Cannot set properties of {value} (setting '{name}')"),
    say("TypeError: {name} is not a function"),
    say("TypeError: {name} is not a constructor"),
    say("TypeError: {name} is not iterable"),
    say("TypeError: Assignment to constant variable."),
    say("RangeError: Maximum call stack size exceeded"),
    say("RangeError: Invalid array length"),
    # esbuild
    say("Expected {wanted} but found end of file."),
    say("Expected {wanted} but found {found}."),
    say("Unexpected end of file."),
    say("Unexpected {found}."),
    say("Unterminated string literal."),
    say("Unterminated regular expression."),
    say("Syntax error {found}."),
    say('The symbol "{name}" has already been declared.'),
    say('The constant "{name}" must be initialized.'),
    say('Multiple exports with the same name "{name}".'),
    say('Cannot assign to "{name}" because it is a constant.'),
    say('Cannot assign to import "{name}".'),
    # Python's json
    say("Expecting value: line {line} column {column} (char {at})"),
    say("Expecting {wanted} delimiter: line {line} column {column} (char {at})"),
    say("Expecting property name enclosed in double quotes: line {line} column {column} (char {at})"),
    say("Unterminated string starting at: line {line} column {column} (char {at})"),
    say("Illegal trailing comma before end of {what}: line {line} column {column} (char {at})"),
    say("Extra data: line {line} column {column} (char {at})"),
    # Pydantic, after the path of the field
    say("{path}: Field required"),
    say("{path}: Extra inputs are not permitted"),
    say("{path}: Input should be a valid boolean"),
    say("{path}: Input should be a valid boolean, unable to interpret input"),
    say("{path}: Input should be a valid integer"),
    say("{path}: Input should be a valid integer, unable to parse string as an integer"),
    say("{path}: Input should be a valid number, unable to parse string as a number"),
    say("{path}: Input should be a valid number"),
    say("{path}: Input should be a valid string"),
    say("{path}: Input should be a valid list"),
    say("{path}: Input should be a valid dictionary or instance of {model}"),
    say("{path}: Input should be greater than or equal to {limit}"),
    say("{path}: Input should be less than or equal to {limit}"),
    say("{path}: Input should be greater than {limit}"),
    say("{path}: Input should be less than {limit}"),
    say("{path}: Input should be '{some}' or '{last}'"),
    say("{path}: Input tag {found} found using 'type' does not match any of the expected tags: {wanted}"),
    say("{path}: String should have at most {limit} characters"),
    say("{path}: String should match pattern {wanted}"),
)


def pattern_of(template: str) -> re.Pattern[str]:
    parts = Formatter().parse(template)
    return re.compile("".join(re.escape(text) + (f"(?P<{name}>.*?)" if name else "") for text, name, _, _ in parts))


PATTERNS = {wording.template: pattern_of(wording.template) for wording in WORDINGS}


def recognise(text: str) -> Message | None:
    if len(text) <= LONGEST_CHARS:
        for template, pattern in PATTERNS.items():
            if found := pattern.fullmatch(text):
                return Message(template=template, values=dict(found.groupdict()))
    return None
