"""A static site has NumPy and pydantic, but neither pandas nor the reader's libraries."""

import subprocess
import sys
from pathlib import Path

import pandas as pd

import engine

ROOT = Path(__file__).parents[2]
PROGRAM = """
import importlib, pkgutil, sys

for name in ("pandas", "pyarrow", "python_calamine", "charset_normalizer", "chardet", "streamlit", "plotly"):
    sys.modules[name] = None

import engine, lab.charts, lab.lessons.course, lab.player
from engine.data.builtin import STARTING_SETTINGS
from engine.work import finish
from engine.stored import links
from lab import predicting
from lab.player import single_run
from lab.player.show import FrameRequest
from lab.session import Session

for package in (lab.charts, lab.player):
    for module in pkgutil.iter_modules(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)

session = Session()
for name in STARTING_SETTINGS:
    experiment, problems = links.from_query({"dataset": name, "steps": "3"})
    assert not problems and links.from_query(links.to_query(experiment))[0] == experiment
    run = session.run(experiment)
    assert len(run.cost) == 3 and len(run.predict(run.data)) == len(run.data)
    typed = {one.name: one.start for one in predicting.typed_inputs(run)}
    assert predicting.answer_for(run, typed).value
    show = single_run.show(session, experiment)
    views = ",".join(show.panels)
    assert finish(show.reply(FrameRequest(step=3, views=views, figures=views)))

raw = engine.Settings(normalization="none", steps=30)
assert engine.diagnose(engine.train(engine.BuiltIn("gapminder").load(), raw)).causes[0] == "unscaled_inputs"
for name in ("outlier", "xor"):
    assert engine.diagnose(engine.train(engine.BuiltIn(name).load(), engine.Settings(steps=100))).outcome

run = engine.train(engine.Dataset.from_bytes(sys.stdin.buffer.read()), engine.Settings(test_fraction=0))
print(round(run.predict({"size": [10], "town": ["b"]})[0]))
"""


def test_tables_links_training_diagnosing_and_drawing_need_no_pandas():
    frame = pd.DataFrame({"size": range(8), "town": list("abbaabab")})
    data = engine.Dataset.from_frame(frame.assign(y=2 * frame["size"] + 5 * (frame.town == "b")), "y")
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], input=data.to_bytes(), cwd=ROOT, capture_output=True
    )
    assert done.stdout.split() == [b"25"], done.stderr.decode()
