"""Models that are trained with every care. What they reach shows what a table holds, whatever the run made of it."""

from dataclasses import replace

from ..settings import Dense, Settings

ADAM_RATE, FEWEST_STEPS, MOST_STEPS = 0.02, 400, 1000
LARGER_LAYERS = (Dense(16, "tanh"),) * 2
# With fewer rows than this, a batch saves no time worth its noise.
SMALLEST_BATCH = 256


def normalized(settings: Settings) -> Settings:
    kind = "zscore" if settings.normalization == "none" else settings.normalization
    return replace(settings, normalization=kind, scale_target=True)


def unhindered(settings: Settings) -> Settings:
    """The same model under Adam, with nothing that shortens or ends its steps."""
    usual = Settings()
    plain = {
        name: getattr(usual, name)
        for name in ("momentum", "beta2", "schedule", "warmup", "clip_norm", "patience")
    }
    return replace(normalized(settings), optimizer="adam", **plain)


def careful(settings: Settings, hidden: tuple[Dense, ...] = ()) -> Settings:
    """The same question, asked of these layers with nothing to hold them back."""
    large_batches = settings.batch_size and max(settings.batch_size, SMALLEST_BATCH)
    return replace(
        unhindered(settings).with_drawn_weights(),
        hidden=hidden,
        init="auto",
        learning_rate=ADAM_RATE,
        steps=min(MOST_STEPS, max(FEWEST_STEPS, settings.steps)),
        batch_size=large_batches,
        cost_form="stable",
        l1=0,
        l2=0,
    )


def larger(settings: Settings) -> Settings:
    return careful(settings, LARGER_LAYERS)
