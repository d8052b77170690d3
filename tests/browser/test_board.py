"""The page, used as a person would use it."""

import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

GAME_OVER = re.compile("wins|Draw")
SHOT = """[White "Anne <b>&amp;</b>"]
[Black "Benoît"]
1. 33-28 18-22 {<img src=x onerror=alert(1)>} 2. 39-33 (2. 38-33 12-18) 22-27 3. 32x21 16x27 4. 31x22 19-23
5. 28x19 17x30 6. 35x24 20x29 7. 44-39 14x23 8. 39-33 10-14 9. 33x24 14-20 10. 37-32 20x29 *
"""


def place(page, name):
    return page.locator(f'.place[data-name="{name}"]')


def click(page, *names):
    for name in names:
        place(page, name).click()


def main_line(page):
    return page.locator("#moves > button")


def link(game, fen, moves=""):
    return "#" + urlencode({"game": game, "fen": fen, "moves": moves})


def shared(page, field):
    page.click("#share")
    expect(page.locator("#share-dialog")).to_be_visible()
    value = page.input_value(f"#{field}")
    page.keyboard.press("Escape")
    return value


def new_game(page, game, opponent, side, size=None, level=1):
    page.click("#new-game")
    page.select_option("[name=game]", game)
    for name, value in zip(["width", "height"], size or [], strict=False):
        page.fill(f"[name={name}]", str(value))
    page.select_option("[name=opponent]", opponent)
    if opponent == "engine":
        page.fill("[name=level]", str(level))
    page.select_option("[name=side]", side)
    with page.expect_response("**/api/position"):
        page.click("#start-game")
    expect(page.locator("#players")).to_contain_text(f"level {level}" if opponent == "engine" else "Player 1")


def play_to_the_end(page):
    """Clicks the first piece that can move and then its first target, until the game is over."""
    ready = page.locator(".movable").or_(page.locator("#status", has_text=GAME_OVER)).first
    while True:
        expect(ready).to_be_visible()
        if not page.locator(".movable").count():
            return
        plies = main_line(page).count()
        page.locator(".movable").first.click()
        while page.locator(".target").count():
            page.locator(".target").first.click()
        expect(main_line(page)).not_to_have_count(plies)


def upload(page, content):
    page.click("#open")
    page.set_input_files("#file", {"name": "games.pdn", "mimeType": "text/plain", "buffer": content})


@pytest.mark.parametrize(
    ("game", "opponent", "side", "size"),
    [
        ("international", "engine", "black", None),
        ("house", "person", "white", None),
        ("killer", "engine", "white", None),
        ("breakthrough", "engine", "white", None),
        ("antidraughts", "engine", "black", None),
        ("frisian", "engine", "white", None),
        ("konane", "engine", "lot", (7, 6)),
    ],
)
def test_a_whole_game_ends_with_its_reason(visit, photograph, game, opponent, side, size):
    page = visit(reduced_motion="reduce")
    # Without this, most of the test is the pause before each of the engine's moves.
    page.evaluate("{ const later = setTimeout; window.setTimeout = (work) => later(work); }")
    new_game(page, game, opponent, side, size, level=5)
    play_to_the_end(page)
    expect(page.locator("#status")).to_have_text(re.compile("(wins|Draw): .+"))
    assert main_line(page).count() > 15
    assert re.search(r'\[Result "(2-0|1-1|0-2|1-0|0-1)"\]', shared(page, "pdn"))
    photograph(page, f"end-{game}")


def test_moves_by_click_drag_keyboard_and_typing(visit, photograph):
    page = visit()
    new_game(page, "international", "person", "white")
    click(page, 32)
    expect(page.locator(".target")).to_have_count(2)
    photograph(page, "start")
    click(page, 28)
    expect(main_line(page)).to_have_count(1)
    place(page, 19).drag_to(place(page, 23))
    expect(page.locator("#status")).to_contain_text("A capture is compulsory")
    place(page, 28).focus()
    for key in ["Enter", "ArrowUp", "ArrowRight", "ArrowUp", "ArrowLeft"]:
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.dataset.name") == "8"
    place(page, 19).focus()
    page.keyboard.press("Enter")
    expect(main_line(page)).to_have_count(3)
    page.fill("#typed", "20-25")
    page.keyboard.press("Enter")
    expect(page.locator("#message")).to_contain_text("Black must capture, with 13x24 or 14x23")
    page.fill("#typed", "14-23")
    page.keyboard.press("Enter")
    expect(main_line(page)).to_have_text(["1.32-28", "19-23", "2.28x19", "14x23"])


def test_take_back_hint_flip_and_resign(visit):
    page = visit()
    click(page, 32, 28)
    expect(main_line(page)).to_have_count(2)
    page.click("#hint")
    expect(page.locator(".arrow")).to_have_count(1)
    page.click("#take-back")
    expect(main_line(page)).to_have_count(0)
    page.click("#flip")
    assert place(page, 46).bounding_box()["y"] < place(page, 1).bounding_box()["y"]
    page.click("#resign")
    expect(page.locator("#status")).to_have_text("Black wins: White resigned.")


def test_captures_are_entered_step_by_step(visit):
    page = visit(link("international", "W:WK1:B7,13,19,20"))
    click(page, 1, 23)
    expect(page.locator("#status")).to_have_text("Choose the next jump.")
    expect(page.locator("#stop-here")).to_be_hidden()
    click(page, 14, 25)
    expect(main_line(page)).to_have_text(["1.1x23x14x25"])

    page = visit(link("house", "W:W32:B17,18,27,28"))
    click(page, 32, 23, 12)
    page.click("#stop-here")
    expect(main_line(page)).to_have_text(["1.32x23x12"])


def test_konane_on_a_phone_in_french_by_touch(visit, photograph):
    phone = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
    page = visit(link("konane-8x8", "start"), locale="fr-FR", color_scheme="dark", **phone)
    page.tap("#tab-play")
    expect(page.locator("#status")).to_contain_text("d’un coin ou du centre")
    expect(page.locator(".guided")).to_have_count(4)
    photograph(page, "phone")
    place(page, "d5").tap()
    expect(page.locator("#status")).to_contain_text("à côté du trou")
    place(page, "e5").tap()
    expect(main_line(page)).to_have_text(["1.d5", "e5"])
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.tap("#show-rules")
    expect(page.locator("#rules")).to_contain_text("Elle ne tourne jamais")


def test_a_game_is_chosen_from_a_file_and_reviewed(visit, photograph):
    page = visit()
    upload(page, ("1. 32-28 *\n1. 32-29 *\n" + SHOT).encode("latin-1"))
    expect(page.locator("#games li")).to_contain_text(["1.", "32-29 is not legal", "Benoît"])
    photograph(page, "games")
    page.locator("#games button").nth(2).click()
    expect(page.locator("#players")).to_contain_text("Anne <b>&amp;</b>")
    expect(page.locator("#moves .comment")).to_have_text("<img src=x onerror=alert(1)>")
    page.click("#review")
    expect(page.locator("#review")).to_be_disabled()
    expect(page.locator("#review")).to_be_enabled()
    blunder = page.locator("#moves > .flawed", has_text="39-33??").first
    blunder.click()
    expect(page.locator(".arrow.bad")).to_have_count(1)
    expect(page.locator("#graph .dot").first).to_be_attached()
    expect(page.locator("#lines li")).to_have_count(3)
    photograph(page, "review")
    page.reload()
    expect(blunder).to_have_attribute("aria-current", "true")
    assert re.search(r"2\. 39-33\?\? \{\[%eval -\d\.\d\d\] Blunder", shared(page, "pdn"))


def test_a_bad_file_or_link_is_explained_and_loses_nothing(visit, url):
    page = visit(link("international", "start", "32-28"))
    for content, cause in [
        (bytes(range(256)), "no game"),
        (b"1. 32-28 19-24\n2. 28-19", "line 2: 28-19 is not legal"),
    ]:
        upload(page, content)
        expect(page.locator("#open-message")).to_contain_text(cause)
        page.keyboard.press("Escape")
    page.goto(url + link("international", "W:W51:B1"))
    expect(page.locator("#message")).to_contain_text("square 51 is off the board")
    expect(main_line(page)).to_have_text(["1.32-28"])


def test_variations_survive_a_reload_and_tabs_keep_apart(visit, url):
    page = visit(link("international", "start", "32-28 19-23"))
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#status")).to_have_text("Black to move.")
    click(page, 18, 23)
    expect(page.locator(".variation")).to_have_text("1…18-23")
    other = page.context.new_page()
    other.goto(shared(page, "link"))
    expect(main_line(other)).to_have_text(["1.32-28", "18-23"])
    new_game(other, "konane", "person", "lot", (20, 20))
    expect(other.locator(".place")).to_have_count(400)
    page.reload()
    expect(page.locator(".variation [aria-current]")).to_have_text("1…18-23")
    page.click("#promote")
    expect(page.locator(".variation")).to_have_text("1…19-23")


def test_the_editor_and_the_tables(visit, photograph):
    page = visit(color_scheme="dark")
    page.click("#edit")
    page.click("#edit-clear")
    click(page, 3)
    page.click("#edit-done")
    expect(page.locator("#message")).to_contain_text("would have been crowned")
    page.locator("#palette button").nth(1).click()
    click(page, 3, 47)
    page.locator("#palette button").nth(2).click()
    click(page, 1)
    page.reload()
    expect(page.locator("#board .piece")).to_have_count(3)
    photograph(page, "editor")
    page.click("#edit-done")
    expect(page.locator("#table")).to_contain_text("Tables: White wins.")
    expect(page.locator("#lines li").first).to_contain_text("White wins")
    photograph(page, "tables")
    assert shared(page, "fen") == "W:WK3,K47:B1"
    page.click("#open")
    page.fill("#pasted", "b:w32:b28.")
    page.click("#load")
    expect(page.locator("#board .piece")).to_have_count(2)
