import subprocess
import sys
import tracemalloc
from dataclasses import replace
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

import msgspec
import pytest

from engine_proxy import InputError
from engine_proxy.render.selection import notable_points
from engine_proxy.render.text import describe_point, headline
from engine_proxy.service.log import Log, as_json
from engine_proxy.web.report import as_html, write_report
from engine_proxy.web.server import KEPT_MOVES, LivePage

NAME = "</script><img src=x onerror=alert(1)> 李"


@pytest.fixture
def live():
    live = LivePage()
    yield live
    live.close()


def wait_for(page, selector, text):
    page.locator(selector, has_text=text).first.wait_for()


def check_hover(page, explanation):
    """The numbers on the board must sit on the points whose evidence shows."""
    point = notable_points(explanation)[0]
    page.locator("#board .map text").first.hover(force=True)
    assert page.inner_text("#tip") == describe_point(explanation, point)


def test_the_live_page_follows_the_game(page, live, go_map, chess_map):
    page.goto(live.url)
    wait_for(page, "#status", "Waiting for the first")
    live.show(replace(go_map, complete=False), 8)
    wait_for(page, "#notes", "Incomplete")
    live.show(go_map, 8)
    page.locator("#notes", has_text="Incomplete").wait_for(state="detached")
    assert page.locator("#board use").count() == 8 and page.locator("#moves button").count() == 1
    check_hover(page, go_map)

    live.clear()
    wait_for(page, "#status", "has changed")
    assert not page.locator("#board .map").first.is_visible() and not page.is_visible("#tip")
    live.show(chess_map, 2)
    wait_for(page, "#status", "Live: 2. Nf3")
    check_hover(page, chess_map)
    page.keyboard.press("ArrowLeft")
    wait_for(page, "#title", headline(go_map)[0])
    page.click("#live")
    wait_for(page, "#title", headline(chess_map)[0])
    live.close()
    wait_for(page, "#status", "stopped")


def test_foreign_hosts_are_refused(live):
    assert urlopen(Request(live.url, headers={"Host": "localhost"})).status == 200
    with pytest.raises(HTTPError, match="400"):
        urlopen(Request(live.url + "moves", headers={"Host": "elsewhere.invalid"}))


def test_the_server_is_bounded_and_frees_its_port(live, go_map):
    for ply in range(KEPT_MOVES + 20):
        live.show(go_map, ply)
    moves = msgspec.json.decode(urlopen(live.url + "moves").read())["moves"]
    assert [move["ply"] for move in moves] == list(range(20, KEPT_MOVES + 20))
    with pytest.raises(InputError, match="cannot serve"):
        LivePage(int(live.url.split(":")[2].strip("/")))
    live.close()
    with pytest.raises(URLError):
        urlopen(live.url)


def test_the_server_is_silent_even_on_a_bad_request():
    script = """
import socket, urllib.parse, urllib.request
from engine_proxy.web.server import LivePage
live = LivePage()
urllib.request.urlopen(live.url).read()
with socket.create_connection(("127.0.0.1", urllib.parse.urlsplit(live.url).port)) as link:
    link.sendall(b"nonsense\\r\\n\\r\\n")
    assert b"400" in link.recv(99)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_one_explanation_is_a_page_that_fits_a_phone(page, surrogate_map, tmp_path):
    (tmp_path / "a.html").write_text(as_html(surrogate_map), encoding="utf-8")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((tmp_path / "a.html").as_uri())
    wait_for(page, "#notes", surrogate_map.evaluator.name)
    assert "surrogate" in page.inner_text("#notes") and page.locator("img").count() == 0
    check_hover(page, surrogate_map)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_report_of_two_games(page, go_maps, tmp_path):
    log, requests = Log(tmp_path / "log.jsonl"), []
    log.append(replace(go_maps[0], complete=False), "one", 0)
    for ply, explanation in reversed(go_maps.items()):
        log.append(explanation, "two", ply)
        log.append(explanation, "one", ply)
    log.write({"id": "owed", "game_id": "three", "ply": 3, "pending": True})
    facts = {"title": NAME, "black": NAME, "white": "W", "result": "B+R", "wins_for": "white", "mistakes": [2]}
    log.write({"id": "g", "format": 1, "kind": "game", "game_id": "one", "wins": [0.5, None, 0.9, 0.1], **facts})
    write_report(log.path, tmp_path / "report.html")
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())

    wait_for(page, "#graph-title", "White's chance to win: 90%")
    assert page.locator("#games button").count() == 2 and page.locator("#moves button").count() == 5
    assert page.locator("#graph .mistake").count() == 1 and page.locator("#board use").count() == 2
    assert NAME in page.inner_text("#games") and page.locator("img").count() == 0
    page.keyboard.press("ArrowRight")
    assert page.locator("#board use").count() == 7
    check_hover(page, go_maps[7])
    page.keyboard.press("Home")
    assert page.locator("#board use").count() == 0 and "Incomplete" not in page.inner_text("#notes")

    page.click("#games button:nth-child(2)")
    wait_for(page, "#status", "two")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#graph-title") == f"Black's chance to win: {1 - go_maps[1].assessment['win']:.0%}"
    assert len(requests) == 1


def test_the_reports_memory_does_not_follow_the_log(go_map, tmp_path):
    def peak(games):
        log = tmp_path / "log.jsonl"
        lines = (as_json({"id": str(n), "game_id": str(n), "ply": 8, **go_map.to_record()}) for n in range(games))
        log.write_text("\n".join(lines))
        tracemalloc.start()
        write_report(log, tmp_path / "report.html")
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(1)
    assert peak(150) - peak(15) < 135 * 1500  # An entry in the index, where a record is ten times that.


@pytest.mark.parametrize(("text", "cause"), [("", "no finished"), ('{"id": "a", "format": 1}', "cannot be shown")])
def test_a_bad_log_leaves_the_old_report(tmp_path, text, cause):
    (tmp_path / "log").write_text(text)
    (tmp_path / "old.html").write_text("old")
    with pytest.raises(InputError, match=cause):
        write_report(tmp_path / "log", tmp_path / "old.html")
    assert (tmp_path / "old.html").read_text() == "old"
