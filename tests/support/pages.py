"""Drives the page as a player does: with the pointer and the keys, judging by what is on the screen."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support.clients import PROXY, Process

expect.set_options(timeout=20_000)


@contextmanager
def study(*words, **options):
    """Gives the page's address."""
    with Process([PROXY, "study", "--no-browser", *words], **options) as process:
        yield process.line().split()[-1]


class Player:
    def __init__(self, page):
        self.page = page

    def sees(self, selector, text):
        expect(self.page.locator(selector).first).to_contain_text(text)

    def counts(self, selector, number):
        expect(self.page.locator(selector)).to_have_count(number)

    def presses(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def chooses(self, name, within="body"):
        self.page.locator(within).get_by_role("button", name=name).first.click()

    def spot(self, point):
        """Found from the coordinates at the board's edge."""
        expect(self.page.locator("#ground text").first).to_be_visible()
        column, row = (
            self.page.locator("#ground").get_by_text(name, exact=True).bounding_box() for name in (point[0], point[1:])
        )
        return column["x"] + column["width"] / 2, row["y"] + row["height"] / 2

    def clicks(self, *points, **options):
        for point in points:
            self.page.mouse.click(*self.spot(point), **options)

    def drags(self, start, end):
        self.page.mouse.move(*self.spot(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.spot(end), steps=3)
        self.page.mouse.up()

    def finds(self, point, man):
        """None for an empty point."""
        self.counts(f'#men [data-point="{point}"]' + (f'[data-man="{man}"]' if man else ""), int(bool(man)))

    def awaits_words(self, move):
        self.sees("#title", move)
        self.sees("#words", re.compile("Evaluated by"))

    def better(self):
        """The link to the first move of the better line."""
        return self.page.locator(".line", has_text="Better").locator(".move").first

    def moves(self):
        return self.page.locator("#moves > button").all_inner_texts()

    def saves(self, what, folder):
        self.chooses("Save", "header")
        with self.page.expect_download() as download:
            self.chooses(what, "#saving")
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path
