"""Maw, played through its page."""

import json
import re
from contextlib import contextmanager

import pytest
import websockets.sync.client
from playwright.sync_api import expect

from gamehall.testing import Rehearsal
from maw import Maw
from maw.game import MawSettings
from maw.protocol.requests import read_request
from maw.protocol.told import Viewer
from maw.rules.cards import CARDS
from maw.rules.commands import Arrive, Return
from maw.rules.heroes import HEROES
from maw.server import Setup
from tests.serving import Server

MARKUP = "<img src=x> & Zoë"
SYLVANAS, LICH_KING, MILLHOUSE, YOGG = (hero.name for hero in HEROES.values())
CARD_IDS = {card.name: card.id for card in CARDS.values()}
NO_HURRY = {"GAMEHALL_MAW_HERO_SECONDS": "300", "GAMEHALL_MAW_RECRUIT_SECONDS": "300"}


@pytest.fixture(scope="module")
def maw(tmp_path_factory):
    # With a seed, bots do not pause between moves.
    env = {**NO_HURRY, "GAMEHALL_MAW_SEED": "1"}
    with Server(tmp_path_factory.mktemp("maw"), "maw", env=env) as server:
        yield server


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"^{re.escape(name)}"))


def heading(page, name):
    return page.get_by_role("heading", name=name)


def minions(page, zone):
    return page.get_by_role("group", name=zone).get_by_role("button")


def minion(page, zone, name):
    return button(page.get_by_role("group", name=zone), name).first


def slot(page, number):
    return page.locator(".board .slot").nth(number)


def labels(pieces):
    return pieces.evaluate_all("pieces => pieces.map(piece => piece.ariaLabel)")


def gold(page):
    return page.locator(".purse .coin")


def toast(page):
    return page.locator(".toast").last


def centre(locator):
    locator.hover(trial=True)  # Waits for it to stop moving.
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def drag(piece, place):
    mouse = piece.page.mouse
    start, end = centre(piece), centre(place)
    mouse.move(**start)
    mouse.down()
    mouse.move(**end, steps=3)
    mouse.up()


def drag_by_finger(piece, place):
    start, end = centre(piece), centre(place)
    halfway = {axis: (start[axis] + end[axis]) / 2 for axis in start}
    screen = piece.page.context.new_cdp_session(piece.page)
    for kind, points in ("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", []):
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def start_against_bots(page, hero=SYLVANAS):
    button(page, hero).click()
    expect(heading(page, "Recruit Turn 1")).to_be_visible()
    expect(minions(page, "Shop")).to_have_count(3)


@contextmanager
def glimpse(page, selector):
    """Waits for something that may be gone again before a slow machine has looked."""
    page.evaluate(
        """selector => {
          window.glimpsed = false;
          new MutationObserver((_, observer) => {
            if (!document.querySelector(selector)) return;
            window.glimpsed = true;
            observer.disconnect();
          }).observe(document.body, { subtree: true, childList: true, attributes: true });
        }""",
        selector,
    )
    yield
    page.wait_for_function("() => window.glimpsed")


def skip_every_fight(page):
    """From inside the page, since a short fight may end while a click is on its way."""
    page.evaluate("() => setInterval(() => document.querySelector('.skip')?.click(), 100)")


def concede(page):
    button(page, "Concede").click()
    button(page, "Give up").click()


class Staged:
    """The real rules and views behind the page's socket, with the first turn's cards laid out."""

    def __init__(self, page, hero=SYLVANAS, *, coins=10, tier=1, shop=(), hand=(), board=()):
        self.page = page
        self.told = []
        self.hold_fights = False
        self.table = Rehearsal(Maw(MawSettings(recruit_seconds=300)), Setup(None))
        self.table.join("me", Arrive("me", "Ada", 3, None), Viewer("token"))
        hero_id = next(id for id, it in HEROES.items() if it.name == hero)
        self._apply({"action": "SELECT_HERO", "card_id": hero_id})
        self.tavern = tavern = self.table.state.seats[0].tavern
        tavern.gold, tavern.max_gold, tavern.tier = coins, coins, tier
        tavern.shop = self.mint(shop, tavern.level.shop_slots)
        tavern.hand = self.mint(hand)
        tavern.board = self.mint(board, 7)
        page.route_web_socket(re.compile("/ws"), self._serve)

    def mint(self, names, slots=0):
        cards = [name and self.tavern.mint(CARD_IDS[name]) for name in names]
        return cards + [None] * (slots - len(cards))

    def open(self):
        self.table.leave("me")
        self.table.take("me")
        self.page.reload()  # Sockets are routed from the next load on.
        button(self.page, "Play three bots").click()
        expect(heading(self.page, "Recruit Turn 1")).to_be_visible()
        return self.page

    def board(self):
        return [card and card.card.name for card in self.tavern.board]

    def _apply(self, request):
        self.table.send("me", read_request(request).act("me"))
        while self.table.play_bots() or self._is_due():
            if self._is_due():
                self.table.timeout()

    def _is_due(self):
        return self.table.game.deadline(self.table.state) <= self.table.now

    def _serve(self, socket):
        def answer(text):
            request = json.loads(text)
            if request["action"] == "ANIMATION_DONE" and self.hold_fights:
                return
            if request["action"] in ("JOIN", "RECONNECT"):
                self.table.join("me", Return("me", None), Viewer("token"))
            else:
                self._apply(request)
            for message in self.table.take("me"):
                self.told.append(json.loads(message))
                socket.send(message.decode())

        socket.on_message(answer)


def test_a_match_against_bots_is_played_to_the_end_replayed_and_played_again(visit, maw):
    page = visit(f"{maw.url('maw')}/?play=bots", motion=True)
    start_against_bots(page)
    drag(minions(page, "Shop").first, slot(page, 3))
    expect(slot(page, 3).get_by_role("button")).to_be_visible()
    with glimpse(page, ".attacking"):
        button(page, "Ready").click()

    expect(heading(page, "Recruit Turn 2")).to_be_visible()
    minions(page, "Shop").first.click()
    button(page, "Buy").click()
    expect(minions(page, "Your hand")).to_have_count(1)
    before = labels(page.locator(".tavern .minion"))
    page.reload()
    expect(gold(page)).to_have_text("1 gold")
    assert labels(page.locator(".tavern .minion")) == before

    skip_every_fight(page)
    ending = heading(page, re.compile("You came|You win"))
    for turn in range(2, 42):
        expect(heading(page, f"Recruit Turn {turn}").or_(ending)).to_be_visible()
        if ending.is_visible():
            break
        button(page, "Ready").click()
    replay = page.get_by_role("link", name="Replay")
    expect(replay).to_be_visible(timeout=120_000)  # The bots may have far to go.
    places = page.get_by_role("list", name="Standings").get_by_role("listitem")
    expect(places).to_contain_text(["1st", "2nd", "3rd", "4th"])
    final = places.all_inner_texts()

    viewer = visit(replay.evaluate("link => link.href"), phone=True)
    button(viewer, "Pause").tap()
    expect(viewer.locator(".arena")).to_have_count(2)
    while button(viewer, "Previous turn").is_enabled():
        button(viewer, "Previous turn").tap()
    expect(viewer.get_by_role("list", name="Leaderboard").locator(".heart")).to_have_text(
        ["40 health"] * 4
    )
    button(viewer, "Next turn").tap()
    expect(heading(viewer, "Replay Turn 2")).to_be_visible()
    while button(viewer, "Next turn").is_visible():
        button(viewer, "Next turn").tap()
    assert viewer.get_by_role("listitem").all_inner_texts() == final

    button(page, "Play again").click()
    expect(heading(page, "Choose your hero")).to_be_visible()


def test_a_phone_on_the_lan_plays_by_touch_under_a_prefix(visit, maw):
    page = visit(f"{maw.url()}/maw/", phone=True, motion=True)
    assert not page.evaluate("isSecureContext")
    button(page, "Play three bots").tap()
    button(page, MILLHOUSE).tap()
    minions(page, "Shop").first.tap()
    button(page, "Buy").tap()
    expect(gold(page)).to_have_text("1 gold")
    slot(page, 4).tap()
    expect(slot(page, 4).get_by_role("button")).to_be_visible()
    drag_by_finger(slot(page, 4), slot(page, 6))
    expect(slot(page, 6).get_by_role("button")).to_be_visible()

    minions(page, "Shop").first.tap()
    button(page, "Buy").tap()
    expect(toast(page)).to_contain_text("gold")
    drag_by_finger(slot(page, 6), page.get_by_role("group", name="Shop"))
    expect(gold(page)).to_have_text("2 gold")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    button(page, "Ready").tap()
    expect(heading(page, "Recruit Turn 2")).to_be_visible()


def test_friends_meet_by_a_link_are_watched_and_meet_again(visit, maw):
    host = visit(maw.url("maw"))
    host.get_by_label("Your name").fill(MARKUP)
    button(host, "Private room").click()
    expect(host.get_by_label("Invite link")).to_have_value(re.compile(r"\?room=\w+$"))
    link = host.get_by_label("Invite link").input_value()
    guest = visit(link, phone=True)
    guest.get_by_label("Your name").fill("Ben")
    button(guest, "Join the room").tap()
    expect(guest.get_by_text(MARKUP)).to_be_visible()
    button(guest, "Copy").tap()
    expect(toast(guest)).to_have_text("Link copied.")
    guest.reload()
    for seated in (2, 3):
        expect(guest.get_by_text(f"{seated} of 4")).to_be_visible()
        button(guest, "Add a bot").tap()
    button(host, YOGG).click()
    expect(button(guest, YOGG)).to_contain_text(f"Taken by {MARKUP}")
    button(guest, SYLVANAS).tap()

    latecomer = visit(link)
    button(latecomer, "Join the room").click()
    latecomer.get_by_role("link", name="Watch").click()
    expect(heading(latecomer, "Watching Turn 1")).to_be_visible()
    expect(latecomer.get_by_role("group", name="Shop")).to_have_count(0)
    for page in (host, guest, latecomer):
        skip_every_fight(page)
    with glimpse(latecomer, ".arena + .arena"):
        for player in (host, guest):
            button(player, "Ready").click()
    expect(heading(latecomer, "Watching Turn 2")).to_be_visible()
    expect(latecomer.locator(".gallery .minion").first).to_be_visible()

    concede(host)
    expect(heading(host, "You came 4th")).to_be_visible()
    button(host, "Keep watching").click()
    expect(heading(host, "Watching Turn 2")).to_be_visible()
    concede(guest)
    expect(heading(latecomer, re.compile("wins$"))).to_be_visible(timeout=120_000)
    latecomer.reload()
    expect(latecomer.get_by_role("link", name="Replay")).to_be_visible()
    for player in (host, guest):
        button(player, "Play again").click()
    expect(host.get_by_text("2 of 4")).to_be_visible()


def test_a_quick_match_keeps_its_place_through_a_reload_and_can_be_left(visit, maw):
    stayer, leaver = visit(f"{maw.url('maw')}/?play=quick"), visit(maw.url("maw"))
    button(leaver, "Quick match").click()
    expect(leaver.get_by_text("2 of 4")).to_be_visible()
    leaver.reload()
    expect(leaver.get_by_text("2 of 4")).to_be_visible()
    button(leaver, "Leave").click()
    expect(button(leaver, "Quick match")).to_be_visible()
    expect(button(leaver, "Return to your match")).to_have_count(0)
    expect(stayer.get_by_text("1 of 4")).to_be_visible()


def test_a_tab_never_takes_its_seat_back_unless_it_is_asked_to(visit, maw):
    first = visit(f"{maw.url('maw')}/?play=bots")
    start_against_bots(first)
    second = first.context.new_page()
    second.goto(maw.url("maw"))
    button(second, "Return to your match").click()
    expect(heading(first, "Your seat is in another tab")).to_be_visible()
    first.reload()
    expect(heading(first, "Your seat is in another tab")).to_be_visible()
    button(second, "Refresh").click()
    expect(gold(second)).to_have_text("2 gold")

    button(first, "Play here").click()
    expect(gold(first)).to_have_text("2 gold")
    expect(heading(second, "Your seat is in another tab")).to_be_visible()


def test_a_tab_that_was_cut_off_returns_unless_its_seat_was_taken_meanwhile(visit, maw):
    first = visit(maw.url("maw"))
    lines, network = [], {"up": True}

    def carry(socket):
        if network["up"]:
            lines.append((socket, socket.connect_to_server()))
        else:
            socket.close()

    def cut():
        network["up"] = False
        for end in lines.pop():
            end.close()
        expect(first.get_by_text("Reconnecting")).to_be_visible()

    first.route_web_socket(re.compile("/ws"), carry)
    first.goto(f"{maw.url('maw')}/?play=bots")
    start_against_bots(first)
    cut()
    button(first, "Refresh").click()
    expect(toast(first)).to_contain_text("not connected")
    network["up"] = True
    expect(first.get_by_text("Reconnecting")).to_be_hidden()

    cut()
    second = first.context.new_page()
    second.goto(first.url)
    button(second, "Play here").click()
    expect(gold(second)).to_have_text("3 gold")
    network["up"] = True
    expect(heading(first, "Your seat is in another tab")).to_be_visible()
    button(second, "Refresh").click()
    expect(gold(second)).to_have_text("2 gold")


def test_a_tab_takes_its_seat_back_from_its_own_late_reconnect_once(visit, maw):
    page = visit(maw.url("maw"))
    delayed = []

    def carry(socket):
        if delayed:
            socket.connect_to_server()
        else:
            socket.on_message(lambda message: (delayed.append(message), socket.close()))

    def deliver_late():
        with websockets.sync.client.connect(f"ws{maw.url('maw')[4:]}/ws?join=manual") as stray:
            stray.send(delayed[0])
            # The page can learn of this refresh only by coming back.
            stray.send(json.dumps({"action": "REFRESH"}))
            assert json.loads(stray.recv(30))["type"] == "welcome"

    page.goto(f"{maw.url('maw')}/?play=bots")
    start_against_bots(page)
    page.route_web_socket(re.compile("/ws"), carry)
    page.reload()
    expect(gold(page)).to_have_text("3 gold")

    deliver_late()
    expect(gold(page)).to_have_text("2 gold")

    deliver_late()
    expect(heading(page, "Your seat is in another tab")).to_be_visible()


EVERY_ICON_IS_DRAWN = """() => [...document.querySelectorAll("svg.icon")].every(
  (icon) => !icon.checkVisibility() || icon.getBBox().width > 0)"""


def test_a_match_goes_on_after_the_server_is_killed(visit, tmp_path):
    with Server(tmp_path, "maw", env=NO_HURRY) as server:
        page = visit(f"{server.url('maw')}/?play=bots", allow="WebSocket connection|ERR_CONNECTION")
        start_against_bots(page)
        minions(page, "Shop").first.dblclick()
        expect(minions(page, "Your hand")).to_have_count(1)
        server.kill()
        expect(page.get_by_text("Reconnecting")).to_be_visible()
        server.start()
        expect(page.get_by_text("Reconnecting")).to_be_hidden()
        minions(page, "Your hand").first.click()
        expect(slot(page, 0).get_by_role("button")).to_be_visible()
        assert page.evaluate(EVERY_ICON_IS_DRAWN)
        page.close()


@pytest.mark.parametrize("query", ["watch=nonsense", "room=nobody&watch", f"replay={'0' * 32}"])
def test_a_link_to_nothing_says_so(visit, maw, query):
    page = visit(f"{maw.url('maw')}/?{query}", allow="404")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("no such", re.IGNORECASE))


def test_every_card_and_hero_has_a_portrait(visit, maw):
    page = visit(maw.url("maw"))
    expect(button(page, "Quick match")).to_be_visible()
    broken = page.evaluate(
        """async ids => {
          const { portrait } = await import("./static/catalogue.js");
          const tries = ids.map(id => portrait(id).decode().then(() => [], () => [id]));
          return (await Promise.all(tries)).flat();
        }""",
        [*CARDS, *HEROES],
    )
    assert broken == []


def test_a_triple_turns_golden_and_discovers(visit, maw):
    cards = {"shop": ["Rat Pack"], "hand": ["Rat Pack"], "board": ["Titus Rivendare", "Rat Pack"]}
    page = Staged(visit(maw.url("maw")), **cards).open()
    expect(minion(page, "Shop", "Rat Pack")).to_have_attribute("data-copies", "Triple!")
    drag(minion(page, "Shop", "Rat Pack"), slot(page, 5))
    option = page.get_by_role("dialog", name="Discover").get_by_role("button").last
    wanted = option.get_attribute("aria-label")
    page.reload()
    option.click()
    expect(minions(page, "Your hand")).to_have_accessible_name(wanted)
    expect(page.get_by_role("dialog")).to_have_count(0)
    minion(page, "Your board", "Golden Rat Pack, 4 attack, 4 health").click()
    expect(page.locator(".counter")).to_contain_text("In the aura of Titus Rivendare")


def test_a_battlecry_and_a_power_are_aimed(visit, maw):
    cards = {"hand": ["Sprightly Scarab"], "board": ["Wrath Weaver", "Alleycat"]}
    page = Staged(visit(maw.url("maw")), LICH_KING, **cards).open()
    drag(minion(page, "Your hand", "Sprightly Scarab"), slot(page, 6))
    button(page, "Cancel").click()
    drag(minion(page, "Your hand", "Sprightly Scarab"), slot(page, 4))
    expect(page.locator("[data-target]")).to_have_count(2)
    minion(page, "Your board", "Alleycat").click()
    button(page.get_by_role("dialog", name="choose one"), "+4").click()
    expect(minion(page, "Your board", "Alleycat, 5 attack")).to_have_accessible_name(
        re.compile("Windfury")
    )
    expect(button(slot(page, 4), "Sprightly Scarab")).to_be_visible()
    button(page, "Power").click()
    minion(page, "Your board", "Wrath Weaver").click()
    expect(minion(page, "Your board", "Wrath Weaver, 1 attack, 4 health, Reborn")).to_be_visible()
    expect(button(page, "Used")).to_be_disabled()


def test_a_turn_is_played_by_keyboard(visit, maw):
    cards = {"shop": ["Micro Machine", "Wrath Weaver", "Rat Pack"], "board": ["Alleycat"]}
    staged = Staged(visit(maw.url("maw")), **cards)
    page = staged.open()

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("ArrowRight", "ArrowRight", "Enter")
    expect(minion(page, "Your hand", "Wrath Weaver")).to_be_focused()
    press("Enter")
    expect(slot(page, 1).get_by_role("button")).to_be_focused()
    press("Shift+ArrowLeft")
    expect(slot(page, 0).get_by_role("button")).to_be_focused()
    press("ArrowRight", "s")
    expect(gold(page)).to_have_text("8 gold")
    assert staged.board() == ["Wrath Weaver", *[None] * 6]
    press("r", "u", "f")
    expect(button(page, "Freeze")).to_have_attribute("aria-pressed", "true")
    assert (staged.tavern.gold, staged.tavern.tier) == (2, 2)
    press("h")
    expect(toast(page)).to_contain_text("died in the last fight")
    press("e")
    expect(heading(page, "Recruit Turn 2")).to_be_visible()


def test_a_refused_drop_is_explained_and_undone(visit, maw):
    page = Staged(visit(maw.url("maw")), hand=["Alleycat"], board=["Rat"] * 7).open()
    held = minion(page, "Your hand", "Alleycat")
    home = centre(held)
    drag(held, slot(page, 2))
    expect(toast(page)).to_contain_text("7 minions at most")
    assert centre(held) == pytest.approx(home, abs=1)


def test_a_wild_fight_is_shown_to_its_survivors_and_spoils_nothing(visit, maw):
    ours = ["Monstrous Macaw", "Rat Pack", "Titus Rivendare", "Catacomb Crasher", "Bronze Warden"]
    theirs = ["Imp Mama", "Harmless Bonehead", "Spawn of N'Zoth", "Eternal Summoner"]
    staged = Staged(visit(maw.url("maw")), board=ours)
    match = staged.table.state
    match.seat("p3").tavern.board = staged.mint(theirs, 7)
    page = staged.open()
    staged.hold_fights = True
    button(page, "Ready").click()
    expect(page.locator(".caption")).to_contain_text("attacks")
    hearts = page.get_by_role("list", name="Leaderboard").locator(".heart")
    assert hearts.all_text_contents() == ["40 health"] * 4
    button(page, "Double speed").click()
    expect(page.get_by_text("Waiting for the others")).to_be_visible()

    result = next(message for message in staged.told if message["type"] == "combat_result")
    survivors = [card for side in result["survivors"].values() for card in side]
    shown = [label.split(", ")[:3] for label in labels(page.locator(".arena .minion"))]
    assert shown == [
        [CARDS[card["card_id"]].name, f"{card['attack']} attack", f"{card['health']} health"]
        for card in survivors
    ]
    expect(page.locator(".caption")).to_contain_text("Victory")
    (damage,) = result["damage"].values()
    assert f"{40 - damage} health" in hearts.all_text_contents()
