"""A Python script that repeats a run through the public interface.

A user's text reaches the script only through `repr`, so no name can become code.
"""

from dataclasses import fields, is_dataclass
from typing import Any

from engine import BuiltIn, Experiment, Message

_READ_TEST = """\
test = engine.read_table(
    source.test_file, source.test_reading, like=table, target=source.target, left_out=source.left_out
)"""
_SCRIPT = """\
# {about}
try:
    from descentlab import engine
except ImportError:
    import engine

{data}

settings = {settings}
run = engine.train(data, settings)

# {next}
print("first cost:", run.training_cost(0))
print("last cost:", run.training_cost())
print("diverged_at:", run.diverged_at)
"""


def script(experiment: Experiment, language: str) -> str:
    def words(name: str) -> str:
        return Message(f"downloads.in_script.{name}").sentence(language)

    source = experiment.source
    data = [f"source = {_call(source)}"]
    if isinstance(source, BuiltIn):
        data.append("data = source.load()")
    else:
        data += [f"# {words('files')}", "table = engine.read_table(source.file, source.reading)"]
        if source.test_digest:
            data.append(_READ_TEST)
        data.append(f"data = source.load({'table, test' if source.test_digest else 'table'})")
    return _SCRIPT.format(
        about=words("about"), data="\n".join(data), settings=_call(experiment.settings), next=words("next")
    )


def _call(value: Any) -> str:
    """Every field is written, so that a later change of default cannot alter the run."""
    lines = [f"    {field.name}={_literal(getattr(value, field.name))},\n" for field in fields(value)]
    return f"engine.{type(value).__name__}(\n{''.join(lines)})"


def _literal(value: Any) -> str:
    if is_dataclass(value):
        given = [field.name for field in fields(value) if getattr(value, field.name) not in (None, ())]
        arguments = ", ".join(f"{name}={_literal(getattr(value, name))}" for name in given)
        return f"engine.{type(value).__name__}({arguments})"
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))}{',' * (len(value) == 1)})"
    return repr(value)
