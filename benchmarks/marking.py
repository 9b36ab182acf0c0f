"""How long marking a class takes: python -m benchmarks.marking [students]

Each student answers every part of all the built-in lessons, and claims every challenge. In the first class they use the
slider's stops and round numbers. In the second, each types numbers of their own, so that hardly two attempts are alike.
"""

import json
import random
import sys
import time

from engine.stored import links
from lab.lessons import course, marking, progress
from lab.lessons.lesson import Challenge
from lab.session import Session


def varied(name: str, value: object, chance: random.Random, typed: bool) -> object:
    factor = chance.uniform(0.7, 1.4) if typed else chance.choice((0.5, 1, 1, 1, 2))
    if name == "seed":
        return chance.randrange(1000 if typed else 10)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    return max(1, round(value * factor)) if isinstance(value, int) else float(f"{value * factor:.3g}")


def handed_in(student: int, typed: bool) -> bytes:
    chance, answers = random.Random(student), {}
    for lesson in course.built_in().values():
        for part in lesson.parts:
            answer: dict[str, object] = {"edition": part.edition}
            if isinstance(part, Challenge):
                tried = {name: varied(name, value, chance, typed) for name, value in part.solution.items()}
                answer |= {
                    "settings": {name: links.write_field(name, one) for name, one in tried.items()},
                    "met": True,
                }
            else:
                answer |= {"prediction": chance.choice(part.choices).name}
            answers[lesson.key(part)] = answer
    return json.dumps(
        {"kind": progress.KIND, "version": 1, "name": f"S{student}", "answers": answers}
    ).encode()


def main(students: int = 200) -> None:
    for typed in (False, True):
        files = [(f"{student}.json", handed_in(student, typed)) for student in range(students)]
        session, began = Session(), time.process_time()
        table = session.finish(marking.marking(session, files))
        session.finish(marking.as_csv(table))
        met, seconds = sum(row[2] for row in table.rows), time.process_time() - began
        print(
            f"{students} files, {'typed' if typed else 'round'} settings: {seconds:.1f} s of CPU, {met} challenges met"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
