"""Real Chromium, through the nginx example with TLS and a path prefix."""

import re
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.deploy.proxy import behind_nginx


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proxy")
    with behind_nginx(folder, "--maw-hero-seconds=300", prefix="/games/") as proxy:
        yield proxy


@pytest.fixture(autouse=True)
def trust_the_certificate(browser, monkeypatch):
    trusting = partial(browser.new_context, ignore_https_errors=True)
    monkeypatch.setattr(browser, "new_context", trusting)


def enter(page, game, way):
    page.get_by_role("article", name=game).get_by_role("link", name=way).click()


def go_home(page, proxy):
    page.get_by_role("link", name="All games").click()
    expect(page).to_have_url(proxy.url)


def test_the_home_page_leads_into_each_game_and_back(visit, proxy):
    page = visit(proxy.url)
    expect(page.get_by_label("Invite link")).to_have_value(proxy.url)

    enter(page, "Bomb", "Play now")
    expect(page.get_by_role("list", name="Scores")).to_contain_text("you")
    go_home(page, proxy)

    enter(page, "Algo", "Play the computer")
    expect(page.get_by_role("heading", name="Your turn")).to_be_visible()
    go_home(page, proxy)

    enter(page, "Maw", "Play the computer")
    page.get_by_role("button", name=re.compile("^Sylvanas")).click()
    expect(page.get_by_role("heading", name="Recruit Turn 1")).to_be_visible()
    go_home(page, proxy)


def test_an_invite_brings_a_friend_and_the_secure_cookie_keeps_the_seat(visit, proxy):
    host = visit(f"{proxy.url}algo")
    host.get_by_role("button", name="Play with friends").click()
    link = host.get_by_label("Invite link")
    expect(link).to_have_value(re.compile(rf"^{proxy.url}algo/room/\w{{32}}/$"))
    visit(link.input_value()).get_by_role("button", name="Take a seat").click()
    expect(host.get_by_role("heading", name="Your turn")).to_be_visible()

    [cookie] = host.context.cookies()
    assert cookie["secure"] and cookie["httpOnly"]
    host.reload()
    expect(host.get_by_role("heading", name="Your turn")).to_be_visible()
