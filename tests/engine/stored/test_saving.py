import numpy as np
import pandas as pd
import pytest

import engine
from engine.stored.saved import unpack
from lab.files import UploadedFile
from lab.session import Session

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(40, 2))
FRAME = pd.DataFrame({"# size": [np.nan, *X[1:, 0]], "code": ["01", "NA", "1", None] * 10, "y": X[:, 1] > 0})


@pytest.mark.parametrize(
    "data",
    [
        engine.Dataset.from_arrays(X, X @ [1000, 2]),
        engine.Dataset.from_arrays(X, np.eye(12)[np.arange(40) % 12]),
        engine.Dataset.from_arrays(X[:30], np.arange(30) % 3, test=(X[30:], np.arange(10) % 3)),
        engine.Dataset.from_frame(FRAME, "y", categorical=["code"]),
    ],
)
def test_the_app_opens_a_saved_run_to_the_same_costs(data, tmp_path):
    drawn = engine.Run(data, engine.Settings(hidden=(engine.Dense(3, norm="batch"),), steps=20))
    run = engine.train(data, drawn.settings.changed(start=drawn.weights(), start_norms=drawn.norms()))
    engine.save(run, tmp_path / "mine.descentlab")
    saved, session = unpack((tmp_path / "mine.descentlab").read_bytes()), Session()
    session.files.update(
        {digest: UploadedFile("mine.csv", content) for digest, content in saved.files.items()}
    )
    opened = session.run(saved.experiments[0])
    np.testing.assert_allclose(opened.cost, run.cost, rtol=1e-5)
    assert opened.score(opened.prepared.test).cost == pytest.approx(
        run.score(run.prepared.test).cost, rel=1e-5
    )


def test_a_run_that_the_app_would_refuse_is_not_written(tmp_path):
    run = engine.Run(engine.Dataset.from_arrays(X, X[:, 0]), engine.Settings(hidden=(engine.Dense(300),)))
    with pytest.raises(engine.InputError, match="256 units"):
        engine.save(run, tmp_path / "wide.descentlab")
    assert not list(tmp_path.iterdir())
