import numpy as np
import pandas as pd

import engine
from lab.datapage import opening
from lab.session import Session


def test_the_run_that_proved_an_uploads_rate_is_not_trained_again():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=["a", "b", "noise"])
    content = frame.assign(y=frame.pop("noise") + 3 * frame.a).to_csv(index=False).encode()
    session = Session()
    opened = opening.take(session, engine.Experiment.starting("line"), "table.csv", content).experiment
    run = session.run(opened)
    assert run.trained == opened.settings.steps
    afresh = engine.train(run.data, opened.settings)
    np.testing.assert_array_equal(run.cost, afresh.cost)
    np.testing.assert_array_equal(run.parameters(123), afresh.parameters(123))
