"""What the page shows, and what it saves, is so."""

import re

from playwright.sync_api import expect
from user import SHOT, current, go_to, link, main_line, new_game, paste, pdn, play, review, study


def test_a_text_that_names_no_game_is_not_read_by_the_last_rules_played(visit):
    page = visit()
    new_game(page, "antidraughts")
    study(page, SHOT)
    expect(page.locator("#game-title")).to_have_text("International draughts")
    assert '[GameType "20"]' in pdn(page)
    new_game(page, "konane", size=(8, 8))
    paste(page, "1. d5 e5 2. b5d5")
    expect(page.locator("#game-title")).to_have_text("Kōnane 8×8")
    expect(main_line(page)).to_have_count(3)
    paste(page, "1. 32-28")
    expect(page.locator("#game-title")).to_have_text("International draughts")
    page.click("#open")
    page.select_option("[name=open-game]", "frisian")
    page.click("#load")
    expect(page.locator("#game-title")).to_have_text("Frisian draughts")


def test_a_review_replaces_the_last_and_is_saved_with_its_graph(visit):
    page = study(visit(), SHOT)
    for _ in range(2):
        review(page)
        review(page)
        saved = pdn(page)
        flaws = page.locator("#moves > .flawed").count()
        assert re.search(r"2\. 39-33\?\? \{\[%eval -\d\.\d\d\] Blunder", saved)
        assert (saved.count("[%eval"), saved.count("was better"), saved.count("(2. 38-33 12-18)")) == (
            10 + flaws,
            flaws,
            1,
        )
        expect(page.locator("#moves .variation")).to_have_count(1 + flaws)
        graph = page.locator("#graph .area").get_attribute("d")
        paste(page, saved)
        expect(page.locator("#graph .area")).to_have_attribute("d", graph)
        expect(page.locator("#moves .verdict")).to_have_count(flaws)
        assert pdn(page) == saved


def test_the_result_stays_with_the_line_that_had_it(visit):
    page = study(visit(), SHOT)
    go_to(page, "17x30")
    expect(page.locator("#status")).to_have_text("Black won.")
    play(page, "35x24")
    expect(main_line(page)).to_have_count(10)
    assert '[Result "0-2"]' in pdn(page)
    page.locator(".variation button", has_text="12-18").click()
    expect(current(page)).to_have_text("12-18")
    page.click("#promote")
    expect(page.locator("#result")).to_be_empty()
    assert '[Result "*"]' in pdn(page)
    page.locator(".variation button", has_text="17x30").click()
    expect(current(page)).to_contain_text("17x30")
    page.click("#promote")
    expect(page.locator("#result")).to_have_text("0-2")


def test_the_tables_know_the_games_past_and_fill_the_bar(visit, photograph):
    page = visit(link("international", "W:WK41,K6,K11:BK45"))
    page.uncheck("#engine-on")
    expect(page.locator("#table p").first).to_have_text(re.compile(r"Tables: White wins in \d+\."))
    expect(page.locator("#bar div")).to_have_attribute("style", "height: 100%;")
    play(page, *["6-1", "45-50", "1-6", "50-45", "6-1", "45-50", "1-6"])
    expect(page.locator("#table p").first).to_have_text("Tables: draw, by repetition.")
    expect(page.locator("#table button").first).to_have_text("50-45 draw, by repetition")
    expect(page.locator("#table button").last).to_have_text(re.compile(r"loss in \d+"))
    expect(page.locator("#bar div")).to_have_attribute("style", "height: 50%;")
    photograph(page, "repetition")
    page.locator("#table button").first.click()
    expect(page.locator("#status")).to_contain_text("three times")
