"""People type one thing in several ways: Yes, yes and "YES ". Counted apart, each would be learned apart."""

import unicodedata


def folded(text: str) -> str:
    """The same for spellings that differ only in case or spacing.

    In a code of one letter the case is the meaning, as in the genotypes AA, Aa and aa, so it stays.
    """
    bare = "".join(unicodedata.normalize("NFC", text).split())
    lower = bare.casefold()
    return lower if len(set(lower)) > 1 else bare
