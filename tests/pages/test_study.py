"""`engine-proxy study`, with real engines."""

import io
import json
import re
import socket
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import chess.pgn
import pytest
from PIL import Image

from tests.conftest import required
from tests.support import resources
from tests.support.clients import PATIENCE, run_proxy

NAME = "</script><img src=x onerror=alert(1)> 李"
GAME = f'[White "{NAME}"]\n[Black "B"]\n\n1. e4 e5 2. Nf3 Nc6 3. Nc3 Qf6 4. Nd5 Qe6 5. Nxc7+ Kd8 6. Nxe6+ dxe6 1-0\n'
GO = "(;SZ[9]KM[7]RU[Chinese];B[dd];W[ed];B[ec];W[df];B[fd];W[aa];B[ee])"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    (path := tmp_path_factory.mktemp("study") / "game.pgn").write_text(GAME, "utf-8")
    return path


@pytest.fixture(scope="module")
def address(source, stockfish):
    from tests.support.pages import study

    with study(source, "--effort", "quick", "--", stockfish) as url:
        yield url
    assert source.read_text("utf-8") == GAME and [*source.parent.iterdir()] == [source]


@pytest.fixture
def at_blunder(player, address):
    player.page.goto(address)
    player.sees("#summary", "Black")
    player.chooses("Go to the worst mistake")
    player.awaits_words("4... Qe6??")
    return player


def test_a_game_is_graded_while_it_is_stepped_through(player, address):
    player.page.goto(address)
    player.sees("#heading", NAME)
    player.presses(*["ArrowRight"] * 12)
    player.awaits_words("6... dxe6")
    player.sees("#summary", NAME)
    player.counts("img", 0)
    player.sees("#worst li", "4... Qe6??")
    player.page.click("#graph .blunder")
    player.awaits_words("4... Qe6??")
    chances = re.search(r"chances: (\d+)%", player.page.inner_text("#reasons"))
    player.sees("#graph-title", f": {100 - int(chances[1])}%")

    player.page.locator("#reasons li", has_text="forks").hover(position={"x": 3, "y": 3})
    player.page.locator("#marks .lit").first.wait_for()
    player.page.locator("#reasons .move", has_text="6.Nxe6+").hover()
    player.finds("e6", "N")
    player.page.mouse.move(*player.spot("d5"))
    player.finds("e6", "q")
    player.sees("#tip", re.compile("d5.*knight"))
    assert player.page.locator("#tip").bounding_box()["y"] > player.spot("d1")[1]
    player.chooses("Better: play the line")
    player.finds("e6", None)
    player.presses("Escape")
    player.finds("e6", "q")


def test_why_not_this_is_answered_kept_and_saved(at_blunder, tmp_path):
    player = at_blunder
    player.drags("a7", "a6")
    player.awaits_words("4... a6??")
    player.sees("#reasons", "Qe6")
    player.clicks("d5", "f6")
    player.awaits_words("5. Nxf6+")
    player.presses("ArrowRight")
    player.awaits_words(re.compile(r"5\.\.\. .xf6"))
    player.presses("f")
    player.page.wait_for_url(re.compile("move=7&then=a7a6,d5f6,..f6"))
    player.page.wait_for_function("() => history.state.flipped")
    player.page.reload()
    player.awaits_words(re.compile(r"5\.\.\. .xf6"))
    assert player.spot("a1")[0] > player.spot("h1")[0]
    knight = player.page.locator('#men [data-point="c6"]').bounding_box()
    assert knight["x"] < player.spot("c6")[0] < knight["x"] + knight["width"]

    copy = player.saves("Annotated game", tmp_path)
    before = list(chess.pgn.read_game(io.StringIO(copy.read_text("utf-8"))).mainline())[6]
    own = next(node for node in before.variations if node.san() == "a6")
    assert copy.name == "game-studied.pgn" and before.next().nags == {4} and own.next().san() == "Nxf6+"
    assert min(Image.open(player.saves("Picture", tmp_path)).size) > 500
    player.page.goto(player.saves("Report", tmp_path).as_uri())
    player.awaits_words("4... Qe6??")
    player.sees("#moves .variation", "a6")
    player.sees("#heading", NAME)


def test_what_if(at_blunder):
    player = at_blunder
    player.clicks("d5", "d5")
    player.sees("#words", re.compile("Without the white knight on d5.*Black would play"))
    player.finds("d5", None)
    player.finds("f6", "q")
    assert int(re.search(r"White (\d+)%", player.page.inner_text("#shift"))[1]) < 30
    player.drags("f3", "h3")
    player.chooses("Add a white knight")
    player.clicks("c5")
    player.sees("#reasons", re.compile("Black would play"))
    player.sees("#words", "a white knight on c5")
    player.page.wait_for_function("() => history.state.task?.board[26] === 'N'")
    player.page.reload()
    player.finds("c5", "N")
    player.chooses("Erase")
    player.clicks("e1")
    player.sees("#words .warning", "White has no king")
    player.chooses("Undo")
    player.chooses("Play on from here")
    player.sees("#title", "Not played yet")
    player.finds("h3", "N")


def test_trying_again_by_keyboard_on_a_phone(at_blunder):
    player, page = at_blunder, at_blunder.page
    page.set_viewport_size({"width": 390, "height": 750})
    better = player.better().inner_text().removeprefix("4...")
    page.get_by_role("button", name="Try again").focus()
    player.presses("Enter")
    player.sees("#words", "Find a better move")
    assert better not in page.inner_text("body") and not page.inner_html("#over") + page.inner_html("#under")
    assert page.evaluate("document.activeElement.id") == "words"
    player.clicks("h7", "h6")
    player.sees("#feedback", "h6 is a blunder")
    assert better not in page.inner_text("body")
    page.focus("#board")
    player.presses("ArrowRight")
    player.sees("#spoken", "f6, black queen")
    player.presses("Enter", "ArrowUp", "ArrowUp", "ArrowLeft", "ArrowLeft", "Enter")
    player.sees("#feedback", "Yes! 4...Qd8")

    player.chooses("2. Nf3", "#moves")
    player.presses("ArrowRight")
    player.awaits_words("2... Nc6")
    player.sees("#moves :focus", "2... Nc6")
    player.sees("#spoken", re.compile(r"Nc6 is (a|the) "))
    board = page.locator("#board").bounding_box()
    assert page.evaluate("scrollY") > 0 and board["y"] >= 0 and board["width"] > 350
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    colours = [page.evaluate("getComputedStyle(document.body).backgroundColor")]
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") not in colours


def hand_over(page, event, text, name=None):
    page.evaluate(
        """([event, text, name]) => {
            const data = new DataTransfer();
            if (name) data.items.add(new File([text], name)); else data.setData("text/plain", text);
            const Kind = event === "drop" ? DragEvent : ClipboardEvent;
            dispatchEvent(new Kind(event, {dataTransfer: data, clipboardData: data}));
        }""",
        [event, text, name],
    )


def test_a_position_is_pasted_and_a_path_is_not_read(player, address, source):
    player.page.goto(address)
    player.finds("e2", "P")
    hand_over(player.page, "paste", str(source))
    player.sees("#trouble", "Pasted: it is in none of these formats")
    hand_over(player.page, "paste", "8/5P1k/5K2/8/8/8/8/8 w - - 0 1")
    player.sees("#title", "Not played yet")
    player.clicks("f7", "f8")
    player.chooses("1.f8=Q", "#choice")
    player.awaits_words("1. f8=Q??")
    player.sees("#words", "stalemate")


def test_go_from_an_empty_page(player, small_network, tmp_path):
    from tests.support.pages import study

    with study("--model", small_network, "--effort", "quick") as url:
        player.page.goto(url)
        player.sees("dialog[open]", "Open a game")
        hand_over(player.page, "drop", GO, "small.sgf")
        player.sees("#summary", "Black")
        player.chooses("6. A9", "#worst")
        player.awaits_words("6. A9")
        player.page.locator("#territory .territory").first.wait_for()
        player.clicks("F6")
        player.sees("#words", re.compile("Without the black stone on F6.*White would play"))
        player.presses("Escape")
        player.clicks("G3")
        player.awaits_words("7. G3")
        player.chooses("Pass")
        player.awaits_words("8. pass")
        assert re.search(r";B\[gg\].*;W\[\]", player.saves("Annotated game", tmp_path).read_text(), re.S)
        player.chooses("Open", "header")
        player.page.set_input_files("#files", {"name": "bad.sgf", "mimeType": "", "buffer": b"(;SZ[9];B[aa];W[aa])"})
        player.sees("#refusal", "occupied point")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "elsewhere.invalid"}, 400),
        ({"Origin": "http://elsewhere.invalid"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_only_the_page_itself_is_answered(address, headers, status):
    assert json.load(urlopen(Request(f"{address}state", headers={"Host": "localhost"})))["games"]
    for request in (Request(f"{address}state", None, headers), Request(f"{address}new", b'{"game": "go"}', headers)):
        with pytest.raises(HTTPError, match=str(status)):
            urlopen(request)


def test_what_cannot_be_served_is_refused_at_once(address, source):
    port = address.split(":")[2].strip("/")
    causes = {"cannot serve": ["--view-port", port], "no such file": ["none.pgn"], "not found": ["--", "no-engine"]}
    for cause, words in (causes | {"it is an input": [source, "--log", source]}).items():
        done = run_proxy("study", "--no-browser", *words)
        assert done.returncode == 2 and cause in done.stderr


def test_in_firefox(address, tmp_path):
    """Through Mozilla's own driver, since Playwright's needs a later Firefox than Debian's."""
    program = required(resources.find_program("firefox-esr") or resources.find_program("firefox"), "Firefox")
    from marionette_driver import By, Wait
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    firefox = Marionette(
        bin=program, port=port, headless=True, gecko_log=str(tmp_path / "log"), workspace=str(tmp_path)
    )

    def sees(text):
        Wait(firefox, PATIENCE).until(lambda _: re.search(text, firefox.find_element(By.ID, "words").text, re.S))

    def clicks(*points):
        for point in points:
            column, row = (firefox.find_element(By.XPATH, f"//*[@id='ground']/*[.='{name}']").rect for name in point)
            mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
            mouse.pointer_move(int(column["x"]), int(row["y"])).click().perform()

    def presses(keys):
        firefox.actions.sequence("key", "keys").send_keys(keys).perform()

    try:
        firefox.start_session()
        firefox.navigate(address)
        Wait(firefox, PATIENCE).until(lambda _: firefox.find_element(By.ID, "summary").text)
        presses("N")
        sees("Qe6 is a blunder.*Evaluated by")
        presses("f")
        clicks("d5", "d5")
        sees("Without the white knight on d5.*Black would play")
        presses("wt")
        clicks("f6", "d8")
        sees("Yes! 4...Qd8")
    finally:
        firefox.cleanup()
        firefox.instance.profile = None  # Or it is removed while Python shuts down, with complaints.
