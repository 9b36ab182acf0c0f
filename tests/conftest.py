import sys
from pathlib import Path

import pytest
from hypothesis import settings
from streamlit.testing.v1 import AppTest

from engine import Dense, Experiment, ReadOptions, Settings, Upload
from engine.experiment import digest_of
from lab.files import UploadedFile
from lab.session import Session

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

HOSTILE = ["=1+1", "<b>x</b>", "**x**", 'it\'s "q"', "</script>\\"]


def _table(rows):
    header = ",".join('"' + name.replace('"', '""') + '"' for name in HOSTILE)
    lines = [
        f"{7310.25 + n * 37 % 101},{-n - 0.5},{['@a', '-b'][n % 2]},{n * n % 17},{['+yes', '=no'][n % 5 < 2]}"
        for n in rows
    ]
    return "\n".join([header, *lines]).encode()


@pytest.fixture
def hostile():
    """An upload, with a file of test rows, whose every name would be code somewhere. The visitor holds both."""
    train, test = _table(range(20)), _table(range(20, 26))
    source = Upload(
        'my "rows" $x.csv',
        digest_of(train),
        (HOSTILE[-1],),
        reading=ReadOptions(header_rows=1, text_columns=(HOSTILE[-1],)),
        test_file="test's.csv",
        test_digest=digest_of(test),
    )
    chosen = Settings(steps=30, rate_changes=((10, 0.02),), hidden=(Dense(3, "tanh"),), batch_size=7, seed=5)
    return Experiment(source, chosen), {source.digest: train, source.test_digest: test}


@pytest.fixture
def session():
    return Session()


@pytest.fixture
def upload(hostile, session):
    experiment, files = hostile
    session.files.update({digest: UploadedFile("rows.csv", content) for digest, content in files.items()})
    return experiment


@pytest.fixture
def visit(monkeypatch):
    # Once another test has loaded Keras, Streamlit spends half a second on it after every run of a script.
    monkeypatch.delitem(sys.modules, "keras", raising=False)

    def run(query):
        app = AppTest.from_file(str(Path(__file__).parents[1] / "ui" / "shell.py"), default_timeout=30)
        app.query_params.update(query)
        assert not app.run().exception
        return app

    return run
