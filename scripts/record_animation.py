"""Records the README's animation from the real app.

python -m scripts.record_animation
"""

import io
import time

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import ROOT, chromium, player, serving, settle

WIDTH, HEIGHT, SHRINK = 1280, 720, 0.75
FASTER = 3


def main() -> None:
    pictures: list[Image.Image] = []
    durations: list[float] = []
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, locale="en-US")

        def shoot(hold: float = 0.0) -> None:
            began = time.monotonic()
            picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
            pictures.append(
                picture.resize((int(WIDTH * SHRINK), int(HEIGHT * SHRINK)), Image.Resampling.LANCZOS)
            )
            durations.append(1000 * (hold or (time.monotonic() - began) / FASTER))

        def click_and_watch(button: str) -> None:
            page.get_by_role("button", name=button).first.click()
            expect(page.locator(".lab-playing")).to_be_visible()
            while page.locator(".lab-playing").count():
                shoot()
            expect(page.locator(".st-key-card .stMarkdownBadge")).to_be_visible()
            settle(page)
            shoot(hold=4)

        page.goto(f"{server.url}/?dataset=line&normalization=none&learning_rate=0.1&steps=100")
        expect(player(page)).to_be_visible()
        settle(page)
        shoot(hold=1.2)
        click_and_watch("Play")
        click_and_watch("Apply the fix")
    # One palette for all pictures keeps the file small. The held ones have every colour between them.
    held = [picture for picture, duration in zip(pictures, durations, strict=True) if duration > 1000]
    palette = Image.fromarray(np.vstack(held)).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    first.save(
        ROOT / "docs/images/nan-and-fix.gif", save_all=True, append_images=rest, duration=durations, loop=0
    )


if __name__ == "__main__":
    main()
