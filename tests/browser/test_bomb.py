"""Bomb, played through its page."""

import re

import pytest
from playwright.sync_api import expect

from tests.serving import Server


def bomb(page, number=1):
    return page.get_by_role("group", name=f"Bomb {number}", exact=True)


def button(page, label, number=1):
    return bomb(page, number).get_by_role("button", name=f"Pass {label}")


def scores(page):
    return page.get_by_role("list", name="Scores").get_by_role("listitem")


def spoken(page):
    return page.get_by_role("log")


class Script:
    """Stands in for the server, to say at a chosen moment what it says only rarely or slowly."""

    def __init__(self, page, *statuses):
        self.heard = []
        self.statuses = statuses
        page.route_web_socket("**/ws*", self.connected)
        page.reload()
        expect(scores(page)).to_contain_text(["Ann", "Ben"])

    def connected(self, socket):
        self.socket = socket
        socket.on_message(lambda packet: self.heard.append(packet))
        socket.send(f"hello\n{len(self.statuses)}")
        socket.send("name\nAnn\n#FFC845")
        for index, where in enumerate(self.statuses):
            socket.send(f"status\n{index} {where}")
        socket.send("board\nAnn\n#FFC845\n0\nBen\n#5FDCC2\n0\n")


def test_two_friends_make_a_table_and_pass_by_mouse_touch_and_key(visit, server):
    host = visit(f"{server.url()}/bomb/?new", motion=True)
    host.get_by_role("spinbutton", name="Bombs").fill("1")
    host.get_by_role("button", name="Open the table").click()
    expect(host.get_by_text("Waiting for a friend")).to_be_visible()
    expect(button(host, "1 right")).to_be_disabled()
    link = host.get_by_label("Invite link")
    expect(link).to_have_value(re.compile(r"/bomb/room/fuse-\w+/\?bombs=1&alone=wait$"))

    guest = visit(link.input_value(), phone=True)
    assert guest.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]
    expect(scores(host)).to_have_count(2)
    button(host, "1 right").click()
    button(guest, "3 left").tap()
    expect(button(host, "1 left")).to_be_enabled()
    expect(bomb(guest)).to_contain_text("To your left")
    expect(button(guest, "1 left")).to_be_disabled()
    host.keyboard.press("d")
    expect(bomb(host)).to_contain_text("To your right")

    for page in (host, guest):
        name = page.locator("#my-name").inner_text()
        expect(scores(page).and_(page.locator("[aria-current=true]"))).to_contain_text(name)
    expect(host.locator("#my-score")).not_to_have_text("0")

    guest.get_by_role("button", name="Invite").tap()
    guest.get_by_role("dialog").get_by_role("button", name="Copy").tap()
    expect(spoken(guest)).to_contain_text("Link copied.")


def test_alone_you_face_the_computer_and_a_held_bomb_goes_off(visit, server):
    page = visit(f"{server.url('bomb')}/room/solo/?bombs=1")
    expect(scores(page).filter(has_text="Bot")).to_have_count(1)
    button(page, "2 right").click()
    expect(spoken(page)).to_contain_text("Bomb 1 came back to you.")
    expect(spoken(page)).to_contain_text("Bomb 1 went off in your hands.")


def test_seat_numbers_decide_which_way_is_left(visit, server):
    url = f"{server.url('bomb')}/room/row/?bombs=1&alone=wait"
    first = visit(url)
    expect(scores(first)).to_have_count(1)
    second = visit(url)
    expect(bomb(second)).to_contain_text("To your left")
    second.get_by_label("Seat number").fill("1")
    second.get_by_role("button", name="Move").click()
    expect(bomb(second)).to_contain_text("To your right")
    expect(scores(second)).to_have_count(2)
    second.reload()
    expect(second.get_by_label("Seat number")).to_have_value("1")
    expect(bomb(second)).to_contain_text("To your right")


def test_each_key_passes_the_oldest_bomb_once(visit, server):
    page = visit(f"{server.url('bomb')}/room/keys/")
    script = Script(page, "L", "X", "L", "L")
    for index in (3, 0):
        script.socket.send(f"status\n{index} X")
        expect(button(page, "1 left", index + 1)).to_be_enabled()
    for key in ("a", "ArrowRight", "F", "s"):
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Pass", disabled=False)).to_have_count(0)
    assert script.heard == ["olleh\n1000", "move\n1 L3", "move\n3 R1", "move\n0 R2"]


@pytest.mark.parametrize(
    ("code", "reason", "words"),
    [
        (4001, "afk", "the table went on without you"),
        (1013, "this table is full", "This table is full."),
        (1008, "too many messages", "Too many messages."),
    ],
)
def test_being_sent_away_is_explained_and_there_is_a_way_back(visit, server, code, reason, words):
    page = visit(f"{server.url('bomb')}/room/away/")
    script = Script(page, "X")
    script.socket.close(code=code, reason=reason)
    expect(page.get_by_text(words)).to_be_visible()
    page.get_by_role("button", name="Sit down again").click()
    expect(button(page, "1 left")).to_be_enabled()


def test_a_bad_option_in_a_link_is_named_and_play_goes_on(visit, server):
    page = visit(f"{server.url('bomb')}/room/odd/?bombs=99")
    expect(spoken(page)).to_contain_text("must be from 1 to 16")
    expect(page.get_by_role("group", name="Bomb")).to_have_count(3)


def test_the_page_comes_back_after_a_restart(visit, tmp_path):
    with Server(tmp_path, "bomb") as server:
        page = visit(server.url("bomb"), allow="WebSocket connection|ERR_CONNECTION")
        expect(scores(page)).to_have_count(2)
        server.stop()
        expect(page.get_by_role("alert")).to_contain_text("Reconnecting")
        expect(button(page, "1 right")).to_be_disabled()
        server.start()
        expect(button(page, "1 right")).to_be_enabled()
        expect(page.get_by_role("alert")).to_have_count(0)
