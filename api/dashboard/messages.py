"""The service's messages, reworded for a person who sees a form and has no command line."""

import re
from collections.abc import Mapping

from .wording import words

_FLAGS = {
    "use --ignore-robots": "turn off “Obey robots.txt” in Settings",
    "Choose another with --slug": "Choose another",
    "--accept-removals": "“Accept the removals”",
}
_FAULTY_FIELD = re.compile(r"(?:^|(?<=; ))(?:config\.)?([a-z][\w.]*)(?=: )")
_CODE = re.compile("`([^`]+)`")
_ARGUMENT_LIST = re.compile(r" `\w+` takes [^.]*\.$")
_VALIDATOR_WORDS = re.compile(r"(?<=: )(Input|String|Value|Tuple|List) should")


def without_flags(message: str) -> str:
    """Name the dashboard's controls in place of the command line's flags."""
    for flag, control in _FLAGS.items():
        message = message.replace(flag, control)
    return message


def refusal(message: str, form: Mapping[str, str]) -> str:
    """Name each field by its label: "maxPages: …" becomes "Most pages to read: …"."""

    def label(path: str) -> str:
        return form.get(f"_label.{path}") or form.get(f"_label.{path.partition('.')[0]}", "")

    message = _ARGUMENT_LIST.sub("", without_flags(message))
    message = _VALIDATOR_WORDS.sub("should", message)
    message = _FAULTY_FIELD.sub(lambda field: label(field[1]) or words(field[1]), message)
    return _CODE.sub(lambda name: f"“{label(name[1]) or name[1]}”", message)
