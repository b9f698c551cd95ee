"""What a frame of examples/browser costs in Chromium, with 50 guards and no graphics card."""

import argparse
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

GAME = Path(__file__).resolve().parents[1] / "examples" / "browser" / "index.html"
FLAGS = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"

# The player neither dies nor fires, so all 50 are in every frame.
PLAY = """async (frames) => {
    for (let frame = 0; frame < frames; frame++) {
        game.player.health = game.difficulty.playerHealth;
        playFrame(1 / 60);
        await new Promise(nextFrame);
    }
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS.split())
        yield browser
        browser.close()


def window(browser: Browser, width: int = 1366, height: int = 768, **device: object) -> Page:
    """A window, not yet opened on the game. Frames are played only when `playFrame` is called."""
    page = browser.new_page(viewport={"width": width, "height": height}, **device)
    page.add_init_script("window.nextFrame = requestAnimationFrame.bind(window); requestAnimationFrame = () => 0")
    return page


def frame_times(page: Page, batches: int, frames: int) -> np.ndarray:
    """For each batch of frames, a frame's milliseconds of CPU on the page's thread, which also paints the canvas."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    clock = []
    for _ in range(batches + 1):
        page.evaluate(PLAY, frames)
        metrics = session.send("Performance.getMetrics")["metrics"]
        clock += [each["value"] for each in metrics if each["name"] == "ThreadTime"]
    return 1000 * np.diff(clock) / frames


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=15, help="of the game")
    seconds = parser.parse_args(arguments).seconds
    with chromium() as browser:
        page = window(browser)
        page.goto(GAME.as_uri())
        page.click("text=Swarm")
        for label in ("rays hidden", "rays shown"):
            page.evaluate("play()")
            times = frame_times(page, seconds, 60)
            print(f"{label}: {times.mean():.1f} ms a frame, and {times.max():.1f} in the worst second")
            page.keyboard.press("v")


if __name__ == "__main__":
    main()
