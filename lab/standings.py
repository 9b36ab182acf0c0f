"""A finished race as plain data: the runs in order, the winner, and why each of the others failed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine import Diagnosis, Experiment, Message, Run
from engine.runs.scores import Score
from engine.standings import Standing, are_comparable, standings
from engine.work import Work, part

from .badges import Badge, badge_of
from .card import diagnosis_in
from .player.show import Show
from .units import shared_unit


@dataclass(frozen=True)
class Row:
    index: int  # the run's place in the line-up, which decides its colour
    label: str
    rank: int  # from 1
    badge: Badge
    cause: Message | None  # the heading of its first cause
    cost: float
    train: Message
    test: Message
    arrival: Message  # when it came near the best


@dataclass(frozen=True)
class Results:
    rows: list[Row]  # the best first
    winner: Row | None  # None if no run is healthy
    sentences: list[Message]  # who won, and whatever would surprise a reader
    arrival_title: Message
    about: Message  # how to read the rows


def results_of(
    show: Show, experiments: Sequence[Experiment], lineup: str | None = None, with_causes: bool = True
) -> Work[Results]:
    """`lineup` names the ready-made race, if it is one. A teacher's link may leave the causes to the students."""
    runs, diagnoses = show.runs, []
    for index, (one, run) in enumerate(zip(experiments, runs, strict=True)):
        shares = (0.8 * done / len(runs) for done in (index, index + 1))
        diagnoses.append((yield from part(diagnosis_in(show.cache, one, run), *shares)))
    work = show.cache.remembering(("standings", *experiments), standings(runs))
    found = yield from part(work, 0.8, 1)
    by_epochs, names = show.clock.by_epochs, [track.label for track in show.tracks]
    lined_up = [
        _row(index, names[index], found[index], diagnoses[index], runs[index] if by_epochs else None)
        for index in range(len(runs))
    ]
    if not with_causes:
        lined_up = [replace(row, cause=None) for row in lined_up]
    rows = sorted(lined_up, key=lambda row: row.rank)
    winner = rows[0] if found[rows[0].index].ending.is_healthy and len(rows) > 1 else None
    sentences = _headline(rows, winner, found, are_comparable(runs))
    if lineup == "rates" and len(rows) == 3:
        sentences += _broken_promises(lined_up, found, runs[0])
    about = Message("compare.results.about", unit=shared_unit(runs))
    return Results(
        rows, winner, sentences, Message(f"compare.results.{'epochs' if by_epochs else 'steps'}"), about
    )


def _row(index: int, label: str, standing: Standing, diagnosis: Diagnosis, by_epochs: Run | None) -> Row:
    steps, arrival = standing.steps_to_best, Message("compare.results.never")
    if steps is not None:
        arrival = Message(
            "compare.results.at", when=steps / by_epochs.batches.per_epoch if by_epochs else steps
        )
    cause = diagnosis.causes[0].heading if diagnosis.causes else None
    scores = _score(standing.train), _score(standing.test)
    return Row(index, label, standing.rank, badge_of(diagnosis), cause, standing.cost, *scores, arrival)


def _score(score: Score | None) -> Message:
    if score is None or score.dead:
        return Message("compare.results.no_rows" if score is None else "compare.results.dead")
    if score.rmse is None:
        right = {"share": score.quality, "correct": score.correct, "rows": len(score.answers)}
        return Message("compare.results.accuracy", **right)
    return Message("compare.results.fit", rmse=score.rmse, r2=score.quality)


def _headline(rows: list[Row], winner: Row | None, found: list[Standing], by_cost: bool) -> list[Message]:
    if winner is None:
        return [Message("compare.verdict.no_winner")] if len(rows) > 1 else []
    best = found[winner.index]
    others = [(row, found[row.index]) for row in rows[1:]]
    level = [
        other for _, other in others if other.ending.is_healthy and not other.leapt and other.ties_with(best)
    ]
    if not level:
        reason = "lowest" if by_cost else "by_score"
    else:
        reason = "soonest" if all(other.arrival > best.arrival for other in level) else "shared"
    ahead = [(row, other) for row, other in others if other.error < best.error and not other.ties_with(best)]
    return [
        Message("compare.verdict.steadiest" if ahead else f"compare.verdict.{reason}", run=winner.label),
        *(
            Message(f"compare.verdict.{'leapt' if other.ending.is_healthy else 'unsound'}", run=row.label)
            for row, other in ahead[:1]
        ),
    ]


def _broken_promises(rows: list[Row], found: list[Standing], run: Run) -> list[Message]:
    """The race is called "Too small, right, too large", but a table may have no such rates."""
    (_, right, large), said = rows, []
    if not found[right.index].ending.is_healthy:
        code = "compare.verdict.no_right_rate" if right.cause else "compare.verdict.no_right_rate_found"
        said.append(Message(code, run=right.label, cause=right.cause))
    if found[large.index].ending.is_healthy and not found[large.index].leapt:
        separated = run.data.classes and found[large.index].train.quality == 1
        said.append(Message(f"compare.verdict.{'separable' if separated else 'survives'}", run=large.label))
    return said
