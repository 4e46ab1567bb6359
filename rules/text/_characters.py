"""The characters that hide, or that pass for ASCII."""

import re
import unicodedata

BIDI = "\u202a-\u202e\u2066-\u2069"
TAGS = "\U000e0000-\U000e007f"
LINE_BREAKS = "\x85\u2028\u2029"
HYPHENATION = "\xad\u2060"
ZERO_WIDTH = f"{HYPHENATION}\u034f\u061c\u180e\u200b-\u200f\u2061-\u2064\u3164\ufeff\uffa0"
SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
SPACES = "\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212"
QUOTES = {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\u201e": '"'}
FULL_WIDTH = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}

_CYRILLIC = (
    "\u0430\u0441\u0435\u0456\u0458\u043e\u0440\u0455\u0445\u0443\u0410\u0412\u0421\u0415"
    "\u041d\u0406\u0408\u041a\u041c\u041e\u0420\u0405\u0422\u0425",
    "aceijopsxyABCEHIJKMOPSTX",
)
_GREEK = (
    "\u03bf\u0391\u0392\u0395\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a7\u03a5\u0396",
    "oABEHIKMNOPTXYZ",
)
LETTERS = dict(zip(*_CYRILLIC, strict=True)) | dict(zip(*_GREEK, strict=True))
LOOK_ALIKES = LETTERS | QUOTES | FULL_WIDTH | dict.fromkeys(DASHES, "-")

INVISIBLE = f"[{BIDI}{TAGS}{LINE_BREAKS}{ZERO_WIDTH}{SELECTORS}]"
SUSPECT = f"{INVISIBLE}|[{SPACES}{''.join(LOOK_ALIKES)}]"
FLAG_EMOJI = "\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f"


def is_one_of(characters: str, character: str) -> bool:
    return bool(re.match(f"[{characters}]", character))


def has_other_script(text: str) -> bool:
    """Whether there is an emoji, or a letter or mark that is not Latin."""
    return any(
        character > "\u036f"
        and unicodedata.category(character) in ("Lo", "Ll", "Lu", "Lm", "Mn", "Mc", "So", "Cn")
        and not re.match(INVISIBLE, character)
        and not unicodedata.name(character, "").startswith("LATIN")
        for character in text
    )


def named(character: str) -> str:
    name = unicodedata.name(character, "NEXT LINE" if character == "\x85" else "")
    return f"U+{ord(character):04X} {name}".strip()
