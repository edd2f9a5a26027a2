"""Algo, played through its page."""

import re

import pytest
from playwright.sync_api import expect

from tests.serving import Server

MARKUP = "<img src=x> & Zoë"


@pytest.fixture(scope="module")
def algo(tmp_path_factory):
    env = {"GAMEHALL_ALGO_BOT_SECONDS": "0"}
    with Server(tmp_path_factory.mktemp("algo"), "algo", env=env) as server:
        yield server


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def heading(page, name):
    return page.get_by_role("heading", name=name)


def record(page):
    return page.get_by_role("list", name="Guesses so far").get_by_role("listitem")


def pickable(page):
    return page.get_by_role("button", name=re.compile(r"^Card \d"))


def my_hand(page):
    """Each card's name, such as "black 7", and whether it is hidden."""
    cards = page.get_by_role("group", name="Your hand").get_by_label("Card")
    expect(cards.first).to_be_visible()
    labels = cards.evaluate_all("cards => cards.map(card => card.ariaLabel)")
    return [(re.search(r"\w+ \d+(?=, (hidden|face))", it)[0], "hidden" in it) for it in labels]


def start_with_friends(visit, url, name="Ada", **guest_options):
    host = visit(url)
    host.get_by_role("textbox", name="Your name").fill(name)
    button(host, "Play with friends").click()
    link = host.get_by_label("Invite link")
    expect(link).to_have_value(re.compile(r"/room/[0-9a-f]{32}/$"))
    guest = visit(link.input_value(), **guest_options)
    guest.get_by_role("textbox", name="Your name").fill("Ben")
    button(guest, "Take a seat").click()
    expect(heading(host, "Your turn")).to_be_visible()
    return host, guest


def guess_right(page, opponent):
    """Guesses the opponent's first hidden card, by looking at their screen."""
    expect(pickable(page).first).to_be_visible()
    moves = record(page).count()
    if "The deck is empty" in page.locator("#hint").inner_text():
        pickable(page).first.click()
        expect(page.get_by_label("at stake")).to_be_visible()
    expect(record(opponent)).to_have_count(moves)
    card = next(name for name, hidden in my_hand(opponent) if hidden)
    pickable(page).first.click()
    button(page, card).click()
    expect(record(page)).to_have_count(moves + 1)
    expect(record(page).first).to_contain_text(f"You guessed {card}")
    expect(record(page).first).to_contain_text("right")


def test_a_phone_plays_the_computer_to_the_end_with_a_reload_and_then_again(visit, algo):
    page = visit(f"{algo.url()}/algo/?play", phone=True, motion=True)
    again = button(page, "Play again")
    for turn in range(100):
        expect(pickable(page).or_(again).first).to_be_visible()
        if turn == 1:
            before = my_hand(page), record(page).all_inner_texts()
            page.reload()
            expect(pickable(page).or_(again).first).to_be_visible()
            assert (my_hand(page), record(page).all_inner_texts()) == before
        if again.is_visible():
            break
        moves = record(page).count()
        if page.get_by_role("group", name="Your hand").get_by_role("button").count():
            pickable(page).first.tap()
            expect(page.get_by_label("at stake")).to_be_visible()
        pickable(page).first.tap()
        page.get_by_role("button", name=re.compile(r"^(black|white) \d+$")).first.tap()
        expect(record(page)).not_to_have_count(moves)
    expect(heading(page, re.compile("wins?!"))).to_be_visible()

    finished = page.url
    again.tap()
    expect(page).not_to_have_url(finished)
    expect(heading(page, "Your turn")).to_be_visible()
    expect(page.get_by_role("group", name="Computer 2")).to_be_visible()


def test_friends_play_through_an_empty_deck_then_replay_it_and_meet_again(visit, algo):
    host, guest = start_with_friends(visit, algo.url("algo"), MARKUP, phone=True)
    expect(guest.get_by_role("group", name=MARKUP)).to_contain_text(MARKUP)
    for _ in range(8):
        for page, opponent in ((host, guest), (guest, host)):
            guess_right(page, opponent)
            button(page, "Stay").click()
            expect(record(page).first).to_contain_text("You stayed.")
    expect(host.locator("#hint")).to_contain_text("The deck is empty")
    guest.reload()
    expect(record(guest)).to_have_count(32)
    assert guest.evaluate("document.documentElement.scrollWidth") == 390

    watcher = visit(host.url)
    expect(watcher.locator("#hint")).to_contain_text("You are watching")
    expect(watcher.get_by_label(re.compile(r": (black|white), hidden"))).to_have_count(8)
    for _ in range(4):
        guess_right(host, guest)
    expect(heading(host, "You win!")).to_be_visible()
    for page in (guest, watcher):
        expect(heading(page, f"{MARKUP} wins!")).to_be_visible()
        expect(record(page)).to_have_count(36)

    button(watcher, "To the deal").click()
    expect(watcher.get_by_label("Card 5")).to_have_count(0)
    expect(watcher.get_by_label("face up")).to_have_count(0)
    button(watcher, "Next move").click()
    expect(heading(watcher, "Move 1 of 37")).to_be_visible()
    expect(watcher.get_by_label("face up")).to_have_count(1)
    expect(record(watcher)).to_have_count(1)
    button(watcher, "To the end").click()

    button(guest, "Play again").tap()
    expect(heading(guest, "Waiting for 1 more player")).to_be_visible()
    button(host, "Play again").click()
    expect(heading(guest, "Your turn")).to_be_visible()
    watcher.get_by_role("link", name="Watch the rematch").click()
    expect(heading(watcher, re.compile("Ben.*s turn"))).to_be_visible()


def test_a_turn_can_be_played_by_keyboard_and_is_spoken(visit, algo):
    host, guest = start_with_friends(visit, algo.url("algo"))
    expect(host.get_by_role("log")).to_contain_text(re.compile(r"You drew (black|white) \d+"))
    host.keyboard.press("ArrowRight")
    host.keyboard.press("ArrowRight")
    expect(pickable(host).nth(1)).to_be_focused()
    host.keyboard.press("Enter")
    host.keyboard.press("Escape")
    expect(host.get_by_role("group", name="Your guess")).to_have_count(0)
    expect(pickable(host).nth(1)).to_be_focused()

    colour, number = my_hand(guest)[1][0].split()
    wrong = 11 if number == "0" else 0
    host.keyboard.press("Enter")
    for _ in range(wrong):
        host.keyboard.press("ArrowRight")
    host.keyboard.press("Enter")
    words = re.compile(f"Ada.? guessed {colour} {wrong} for your card 2: wrong")
    expect(guest.get_by_role("log")).to_contain_text(words)
    expect(guest.get_by_role("group", name="Your hand")).to_contain_text(f"not {wrong}")
    expect(host.get_by_role("region", name="Table")).to_be_focused()


def test_the_lobby_seats_computers_frees_seats_and_shows_refusals(visit, algo):
    host = visit(algo.url("algo"), allow="400")
    host.get_by_role("radio", name="4", exact=True).check()
    host.get_by_role("radio", name="3 min").check()
    button(host, "Play with friends").click()
    expect(heading(host, "Waiting for 3 more players")).to_be_visible()
    button(host, "Leave").click()
    expect(heading(host, "Waiting for 4 more players")).to_be_visible()

    host.get_by_role("textbox", name="Your name").fill("a\x07b")
    with host.expect_response("**/register") as refused:
        button(host, "Take a seat").click()
    expect(host.get_by_role("log")).to_contain_text(refused.value.json()["message"][1:])

    host.get_by_role("textbox", name="Your name").fill("  Ada ")
    button(host, "Take a seat").click()
    for waiting in (3, 2, 1):
        expect(heading(host, f"Waiting for {waiting} more")).to_be_visible()
        button(host, "Add a computer player").click()
    expect(host.get_by_role("group", name="Computer")).to_have_count(3)
    expect(host.get_by_role("timer")).to_contain_text(re.compile(r"2:[0-5]\d"))

    room = host.url
    host.get_by_role("link", name="Algo").click()
    host.get_by_role("link", name="Back to your last game").click()
    expect(host).to_have_url(room)


def test_leaving_hands_your_cards_to_the_computer(visit, algo):
    host, guest = start_with_friends(visit, algo.url("algo"))
    button(guest, "Leave").click()
    button(guest, "Leave my seat").click()
    expect(guest.locator("#hint")).to_contain_text("You are watching")
    expect(host.get_by_role("group", name="Ben")).to_contain_text("computer")


def test_when_the_clock_runs_out_the_computer_moves_for_you(visit, algo):
    page = visit(algo.url("algo"))
    setup = {"num_players": 2, "turn_seconds": 10}
    room = page.request.post(f"{algo.url('algo')}/api/v1/room", data=setup).json()["roomid"]
    page.goto(f"{algo.url('algo')}/room/{room}")
    button(page, "Take a seat").click()
    button(page, "Add a computer player").click()
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r"0:0[1-9]"))
    expect(record(page).last).to_contain_text("You guessed")


def test_a_player_who_holds_up_the_game_can_be_offered_to_the_computer(visit, algo):
    _, guest = start_with_friends(visit, algo.url("algo"), allow="400")

    # Saves waiting two minutes. The server knows better, and its refusal is shown.
    def hurry(socket):
        socket.connect_to_server().on_message(
            lambda frame: socket.send(frame.replace('"replaceable":null', '"replaceable":1'))
        )

    guest.route_web_socket("**/ws?details", hurry)
    guest.reload()
    with guest.expect_response("**/bot") as refused:
        button(guest, "Let the computer take over").click()
    assert refused.value.request.post_data_json == {"player": 1}
    expect(guest.get_by_role("log")).to_contain_text(refused.value.json()["message"][1:])


def test_a_move_whose_answer_is_lost_is_sent_again_and_counts_once(visit, algo):
    host, guest = start_with_friends(visit, algo.url("algo"), allow="ERR_FAILED")
    guess_right(host, guest)
    button(host, "Stay").click()

    def lose_answer(route):
        route.fetch()
        route.abort()

    guest.route("**/attack", lose_answer, times=1)
    with guest.expect_response("**/attack") as resent:
        guess_right(guest, host)
    assert resent.value.json() == {"result": True}
    expect(record(host)).to_have_count(3)


def test_a_crash_of_the_server_costs_nobody_their_seat(visit, tmp_path):
    with Server(tmp_path, "algo") as server:
        page = visit(f"{server.url('algo')}/?play", allow="WebSocket connection|ERR_CONNECTION")
        hand = my_hand(page)
        server.kill()
        expect(page.get_by_role("alert")).to_contain_text("Reconnecting")
        server.start()
        expect(page.get_by_role("alert")).to_have_count(0)
        assert my_hand(page) == hand
        pickable(page).first.click()
        page.get_by_role("group", name="Your guess").get_by_role("button").first.click()
        expect(record(page).last).to_contain_text("You guessed")


def test_a_link_to_no_room_says_so(visit, algo):
    page = visit(f"{algo.url('algo')}/room/{'0' * 32}/", allow="404")
    expect(heading(page, "No game at this link")).to_be_visible()
