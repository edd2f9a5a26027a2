"""The home page, and the promise that every game is one click from it."""

import json
import re

from playwright.sync_api import expect

from tests.serving import Server


def door(page, title):
    return page.get_by_role("article", name=title)


def test_every_game_has_a_door_with_its_picture_and_rules(visit, server):
    page = visit(server.url())
    for title in ("Bomb", "Algo", "Maw"):
        expect(door(page, title).locator("img")).not_to_have_js_property("naturalWidth", 0)
        door(page, title).get_by_role("button", name="How to play").click()
        rules = page.get_by_role("dialog", name=f"How to play {title}")
        expect(rules.get_by_role("listitem").first).to_be_visible()
        page.keyboard.press("Escape")
        expect(rules).to_have_count(0)


def test_one_tap_starts_bomb_under_its_prefix_and_the_header_leads_home(visit, server):
    page = visit(server.url(), phone=True)
    home = page.url
    door(page, "Bomb").get_by_role("link", name="Play now").tap()
    expect(page).to_have_url(f"{home}bomb/")
    expect(page.get_by_role("list", name="Scores")).to_contain_text("you")
    page.get_by_role("link", name="All games").tap()
    expect(page).to_have_url(home)


def test_one_click_deals_algo_under_its_prefix_and_back_leads_home(visit, server):
    page = visit(server.url())
    door(page, "Algo").get_by_role("link", name="Play the computer").click()
    expect(page.get_by_role("heading", name="Your turn")).to_be_visible()
    expect(page).to_have_url(re.compile(r"/algo/room/[0-9a-f]{32}/$"))
    page.go_back()
    expect(door(page, "Algo")).to_be_visible()


def test_a_game_that_ships_no_card_still_gets_a_door(visit, server):
    page = visit(server.url(), allow="404")
    game = {"name": "nim", "summary": "Take <b>sticks</b>.", "playing": 2}
    hall = json.dumps({"games": [game], "home": "./", "public_url": None})
    page.route("**/api/hall", lambda route: route.fulfill(body=hall))
    page.reload()
    expect(door(page, "Nim")).to_contain_text("Take <b>sticks</b>.")
    expect(door(page, "Nim")).to_contain_text("2 playing")
    expect(door(page, "Nim").get_by_role("link", name="Play")).to_have_attribute("href", "nim/")


def test_a_party_has_a_qr_code_live_counts_and_invites_on_the_public_address(visit, tmp_path):
    public = "http://party.test:8800/"
    with Server(tmp_path, env={"GAMEHALL_PUBLIC_URL": public}) as server:
        home = visit(server.url())
        expect(home.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
        expect(home.get_by_label("Invite link")).to_have_value(public)
        expect(door(home, "Bomb")).to_contain_text("0 playing")

        bomb = visit(f"{server.url('bomb')}/room/den/?alone=wait")
        expect(bomb.get_by_label("Invite link")).to_have_value(f"{public}bomb/room/den/?alone=wait")
        expect(door(home, "Bomb")).to_contain_text("1 playing")
        home.close()
        bomb.close()
