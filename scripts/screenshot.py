"""Photograph a page that `dialcoref resolve --to html` wrote. Needs Chromium and playwright."""

import shutil
from pathlib import Path
from typing import Annotated

import typer
from playwright.sync_api import sync_playwright


def main(
    page: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("docs/page.png"),
    click: Annotated[str | None, typer.Option(help="Select the first mention so worded.")] = None,
    dark: bool = False,
    width: int = 1180,
    height: int = 800,
) -> None:
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        raise SystemExit("Neither chromium nor google-chrome is on the PATH.")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": width, "height": height},
            device_scale_factor=1.5,
            color_scheme="dark" if dark else "light",
        )
        tab.goto(page.resolve().as_uri())
        if click is not None:
            mentions = tab.locator(".mention")
            texts = mentions.all_text_contents()
            if click not in texts:
                raise SystemExit(f"{page}: no mention reads {click!r}.")
            mentions.nth(texts.index(click)).dispatch_event("click")
            tab.evaluate("document.activeElement.blur()")
        tab.screenshot(path=output)


if __name__ == "__main__":
    typer.run(main)
