"""No game is lost: not to a button, a link, another tab or a new release."""

import json
from pathlib import Path

from playwright.sync_api import expect
from user import (
    OPENING,
    SHOT,
    choose_file,
    click,
    current,
    go_to,
    link,
    main_line,
    new_game,
    new_tab,
    paste,
    pdn,
    play,
    shared,
    study,
)

OLD_RELEASE = json.loads((Path(__file__).parent / "stored-by-0.1.json").read_text())


def looks(page):
    return [
        page.locator(part).text_content()
        for part in ["#game-title", "#players", "#result", "#moves", "#status"]
    ]


def expect_looks(page, texts):
    for part, text in zip(["#game-title", "#players", "#result", "#moves", "#status"], texts, strict=True):
        expect(page.locator(part)).to_have_text(text)


def test_every_change_is_undone_and_redone_even_after_a_reload(visit, server):
    page = visit()
    new_game(page, "international")
    play(page, "32-28", "19-23", "28x19")

    def press(button, sign, text):
        page.click(button)
        expect(page.locator(sign)).to_contain_text(text)

    def delete():
        page.click("#tab-analyse")
        page.uncheck("#engine-on")
        press("#delete", "#status", "Black to move")

    def set_up():
        page.click("#edit")
        press("#edit-done", "#players", "WhiteBlack")

    def follow_link():
        page.goto(server.url + link("frisian", "start", "31-26"))
        expect(page.locator("#game-title")).to_have_text("Frisian draughts")

    changes = [
        (lambda: press("#resign", "#status", "resigned"), 1),
        (lambda: press("#take-back", "#status", "Black to move"), 1),
        (lambda: press("#take-back", "#status", "White to move"), 1),
        (delete, 1),
        (lambda: new_game(page, "house"), 1),
        (lambda: paste(page, SHOT), 1),
        (set_up, 2),
        (follow_link, 1),
    ]
    seen = [looks(page)]
    for change, _ in changes:
        change()
        seen.append(looks(page))
    assert all(before != after for before, after in zip(seen, seen[1:], strict=False))
    page.reload()
    expect_looks(page, seen[-1])
    for (_, steps), before in zip(reversed(changes), reversed(seen[:-1]), strict=True):
        for _ in range(steps):
            page.keyboard.press("Control+z")
        expect_looks(page, before)
    for index, ((_, steps), after) in enumerate(zip(changes, seen[1:], strict=True)):
        for _ in range(steps):
            page.click("#redo") if index % 3 == 0 else page.keyboard.press(
                ["Control+y", "Control+Shift+Z"][index % 2]
            )
        expect_looks(page, after)
    expect(page.locator("#redo")).to_be_disabled()


def test_a_move_and_the_engines_reply_are_one_step(visit):
    page = visit()
    click(page, 32, 28)
    expect(main_line(page)).to_have_count(2)
    played = main_line(page).all_text_contents()
    for undoing in ["#undo", "#take-back"]:
        page.click(undoing)
        expect(main_line(page)).to_have_count(0)
        page.click("#redo" if undoing == "#undo" else "#undo")
        expect(main_line(page)).to_have_text(played)


def test_take_back_and_delete_take_one_move_and_no_more(visit):
    page = visit()
    new_game(page, "international")
    play(page, *OPENING.split())
    go_to(page, "19-23")
    page.click("#take-back")
    expect(current(page)).to_have_text("3.37-32")
    expect(main_line(page)).to_have_count(5)
    page.click("#resign")
    expect(page.locator("#status")).to_have_text("White wins: Black resigned.")
    page.click("#take-back")
    expect(page.locator("#result")).to_be_empty()
    expect(main_line(page)).to_have_count(5)
    # The line that was given up stays a variation, here and in the file.
    go_to(page, "32-28")
    play(page, "17-21")
    page.click("#take-back")
    expect(main_line(page)).to_have_text(["1.32-28"])
    saved = pdn(page)
    assert saved.endswith("1. 32-28 (1. 32-28 19-23 2. 28x19 14x23 3. 37-32) *")
    study(page, saved)
    expect(page.locator(".variation button")).to_have_text(["1…19-23", "2.28x19", "14x23", "3.37-32"])
    page.locator(".variation button").last.click()
    expect(current(page)).to_have_text("3.37-32")
    page.dblclick("#delete", delay=150)
    assert pdn(page).endswith("2. 28x19 14x23) *")


def test_a_link_holds_the_whole_game(visit, server):
    page = study(visit(), SHOT)
    whole = pdn(page)
    other = new_tab(page, shared(page, "link"))
    assert pdn(other) == whole
    page.locator(".variation button").last.click()
    expect(current(page)).to_have_text("12-18")
    address = shared(page, "link")
    stranger = visit(address.removeprefix(server.url))
    expect(current(stranger)).to_have_text("12-18")
    for broken, cause in [
        (address[:-9], "damaged"),
        (server.url + link("house", "W:W51:B1"), "51 is off the board"),
    ]:
        stranger.goto(broken)
        expect(stranger.locator("#message")).to_contain_text(cause)
        expect(current(stranger)).to_have_text("12-18")


def test_two_tabs_keep_both_their_games_when_they_are_closed(visit, server):
    first = visit()
    new_game(first, "house")
    play(first, "31-26")
    second = new_tab(first, server.url)
    play(second, "16-21", "36-31")
    play(first, "20-25")
    second.reload()
    expect(main_line(second)).to_have_text(["1.31-26", "16-21", "2.36-31"])
    first.close()
    play(second, "11-16")
    third = new_tab(second, server.url + link("house"))
    second.close()
    third.click("#open")
    expect(third.locator("#kept-games li")).to_contain_text(["moves: 2", "moves: 1"])
    for line in [["1.31-26", "20-25"], ["1.31-26", "16-21", "2.36-31", "11-16"]] * 2:
        third.locator("#kept-games button", has_text=f"moves: {len(line) // 2}").click()
        expect(main_line(third)).to_have_text(line)
        third.click("#open")


def test_a_bad_file_is_explained_and_costs_nothing(visit):
    page = visit(link("international", "start", "32-28"))
    page.click("#open")
    for content, cause in [
        (b"Dear Ada,", "no game"),
        (b"1. 32-28 19-24\n2. 28-19", "ine 2: 28-19 is not legal"),
    ]:
        choose_file(page, content)
        expect(page.locator("#open-message")).to_contain_text(cause)
    page.keyboard.press("Escape")
    expect(main_line(page)).to_have_text(["1.32-28"])
    paste(page, "Our club night\n\n1. 32-28 += (1. 32-29) *")
    expect(page.locator("#message p")).to_contain_text(["is free text", "a variation is kept as a comment"])
    expect(main_line(page)).to_have_text(["1.32-28 +="])


def test_a_game_that_goes_on_from_a_set_up_is_shown_and_saved_whole(visit):
    moves = '1. 32-28 /FEN "B:W32:B19"/ 1... 19-24 (1... 19-23) 2. 32-27 *'
    page = study(visit(), moves)
    page.click("#last")
    expect(page.locator("#board .piece")).to_have_count(2)
    assert pdn(page).endswith(moves)


def test_a_browser_that_keeps_nothing_is_said_to(visit):
    page = visit(link("international"))
    page.evaluate(
        "() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); }; }"
    )
    play(page, "32-28")
    expect(page.locator("#message")).to_contain_text("will not keep this game")


def test_what_release_0_1_stored_opens_whole(visit):
    page = visit(stored={"session-1": json.dumps(OLD_RELEASE["resigned"])})
    expect(page.locator("#status")).to_have_text("Black wins: White resigned.")
    page.reload()
    expect(page.locator(".player")).to_have_text(["You", "Damier, level 3"])
    expect(main_line(page)).to_have_count(2)
    assert page.evaluate("localStorage.getItem('session-1')") is None

    # A tab that was open has a game of its own, and the last one of all tabs is still there to choose.
    for area, name in [("sessionStorage", "studied"), ("localStorage", "resigned")]:
        page.evaluate(
            f"game => {{ {area}.clear(); {area}['session-1'] = game; }}", json.dumps(OLD_RELEASE[name])
        )
    page.reload()
    expect(page.locator("#board .piece")).to_have_count(1)
    page.click("#edit-cancel")
    expect(current(page)).to_have_text("12-18")
    expect(page.locator("#engine-on")).not_to_be_checked()
    expect(page.locator("#review")).to_have_text("Review again")
    saved = pdn(page)
    for part in [
        '[Black "Benoît"]',
        '[Result "0-2"]',
        "onerror=alert(1)>}",
        "39-33?? {[%eval -",
        "(2. 38-33 12-18",
    ]:
        assert part in saved
    page.click("#open")
    expect(page.locator("#kept-games")).to_contain_text("Vous – Damier, niveau 3")
