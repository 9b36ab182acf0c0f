"""Sentences from the catalogue, in the visitor's language, with users' own text kept as text."""

import re
from typing import Any

import streamlit as st

from engine import Message
from lab import presentation


def language() -> str:
    return presentation.language(st.query_params, st.context.locale)


def literal(text: str) -> str:
    """Text that Streamlit's Markdown shows exactly as written.

    Escapes stop emphasis, tags and formulas. Emoji codes, icons, arrows and bare links are found after the
    escapes are gone, so an invisible word joiner breaks those up.
    """
    text = re.sub(
        r":(?=\S)|@|(?<=www)\.|-(?=[->])|<(?=[-=])|[>~](?==)", "\u2060\\g<0>\u2060", " ".join(text.split())
    )
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def say(message: Message) -> str:
    """For anything that Streamlit renders as Markdown: labels, help, captions, alerts."""
    return message.sentence(language(), literal)


def t(code: str, /, **values: Any) -> str:
    return say(Message(code, **values))


def plain(code: str, /, **values: Any) -> str:
    """For places that show text as it is: options of a select box, table cells, placeholders."""
    return Message(code, **values).sentence(language())
