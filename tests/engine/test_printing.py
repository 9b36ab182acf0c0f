import inspect

import pandas as pd

import engine

NAME = "<img src=x>"
DATA = engine.Dataset.from_frame(pd.DataFrame({"x": range(30), NAME: [2.5 * x for x in range(30)]}), NAME)


def test_a_run_prints_its_own_scores_without_training():
    run = engine.Run(DATA, engine.Settings(steps=40))
    assert "after 0 of 40 steps" in repr(run) and run.trained == 0
    assert len(run.cost) == 40 and "6 test rows at step 40" in str(run) and "R² >0.99999" in str(run)
    assert "<svg" in run._repr_html_() and NAME not in run._repr_html_()


def test_a_blow_up_and_its_diagnosis_print_the_step_the_cause_and_the_fix():
    run = engine.train(DATA, engine.Settings(learning_rate=50))
    diagnosis = engine.diagnose(run)
    assert f"not finite at step {run.diverged_at}" in str(run)
    for words in (diagnosis.summary, diagnosis.causes[0].message, diagnosis.fix_message):
        assert str(words).replace("**", "") in str(diagnosis)
    assert diagnosis._repr_html_().startswith("<p><b>Blew up.</b>")


def test_a_notebook_can_show_the_signature_of_everything_public():
    public = [getattr(engine, name) for name in engine.__all__]
    members = [member for one in public for name, member in inspect.getmembers(one) if name[0] != "_"]
    functions = [one for one in public + members if inspect.isfunction(one) or inspect.ismethod(one)]
    signatures = {one.__qualname__: inspect.signature(one) for one in functions}
    assert "target" in signatures["Dataset.from_frame"].parameters
