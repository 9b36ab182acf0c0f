"""Long work is a generator of short slices, so that a caller can show progress, take turns or stop."""

from collections.abc import Generator

# Yields the share that is done, from 0 to 1, and returns the result.
type Work[Result] = Generator[float, None, Result]


def finish[Result](work: Work[Result]) -> Result:
    while True:
        try:
            next(work)
        except StopIteration as done:
            return done.value


def part[Result](work: Work[Result], start: float, end: float) -> Work[Result]:
    """`work` as one stage of a larger job, in which it covers the shares from `start` to `end`."""
    while True:
        try:
            share = next(work)
        except StopIteration as done:
            return done.value
        yield start + share * (end - start)
