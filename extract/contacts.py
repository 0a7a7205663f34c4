"""E-mail addresses and phone numbers in their one published form."""

import re

import phonenumbers

_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]+(\.[\w-]+)*\.[a-z]{2,}")


def normal_email(written: str) -> str:
    address = "".join(written.lower().removeprefix("mailto:").split())
    return address if _EMAIL.fullmatch(address) else ""


def normal_phone(written: str, country: str) -> str:
    """E.164 where the country is known, else the digits as written."""
    try:
        number = phonenumbers.parse(written, country or None)
    except phonenumbers.NumberParseException:
        digits = re.sub(r"\D", "", written)
        return digits if 7 <= len(digits) <= 15 else ""
    if not phonenumbers.is_possible_number(number):
        return ""
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
