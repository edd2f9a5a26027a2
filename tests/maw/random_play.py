"""Requests of every kind, sensible and not, for a player to make at random."""

from maw.bot import choose
from maw.rules.cards import CARDS
from maw.rules.heroes import HEROES


def random_request(person, rng):
    state = person.state
    if state is None:
        return {"action": rng.choice(["GET_STATE", "READY", "REFRESH"])}
    me = person.me
    has_move = state["phase"] in ("hero_select", "recruit") and not me["is_dead"]
    request = choose(state, person.offer) if has_move and rng.random() < 0.6 else _wild(me, rng)
    claims = {
        "request_id": (0.7, f"r{rng.getrandbits(40)}"),
        "version": (0.15, me["version"] - rng.randrange(2)),
        "cost": (0.03, rng.randrange(4)),
        "player_id": (0.03, rng.choice(["p1", "p2", "p3", "p4"])),
    }
    return request | {name: claim for name, (odds, claim) in claims.items() if rng.random() < odds}


def _wild(me, rng):
    cards = [card for card in me["board"] + me["hand"] + me["shop"] if card]
    some_id = rng.choice([*(card["instance_id"] for card in cards), "nobody"])
    other_id = rng.choice([*(card["instance_id"] for card in me["board"]), None, "nobody"])
    slot, card_id = rng.randrange(-1, 8), rng.choice(list(CARDS))
    action, payload = rng.choice(
        [
            ("BUY", {"shop_slot": rng.randrange(-1, 5)}),
            ("BUY", {"shop_slot": rng.randrange(3), "expected_id": some_id}),
            ("BUY_MINION", {"card_id": card_id}),
            ("PLAY", {"instance_id": some_id, "target_board_slot": slot, "target_id": other_id}),
            ("PLAY_MINION", {"source_hand_slot": rng.randrange(3)}),
            ("SELL", {"instance_id": some_id}),
            ("MOVE", {"instance_id": some_id, "target_board_slot": slot}),
            ("REFRESH", {}),
            ("UPGRADE_TAVERN", {}),
            (
                "FREEZE",
                {"shop_slot": rng.choice([None, slot]), "frozen": rng.choice([None, False])},
            ),
            ("HERO_POWER", {"target_id": other_id}),
            ("DISCOVER_CHOICE", {"request_id": me["offer_id"] or "none", "card_id": card_id}),
            ("CHOOSE_ONE", {"option": rng.choice(["reborn", "windfury", "both"])}),
            ("READY", {"ready": rng.random() < 0.2}),
            ("SELECT_HERO", {"card_id": rng.choice([*HEROES, "nobody"])}),
            ("ADD_BOT", {}),
            ("ANIMATION_DONE", {}),
            ("GET_STATE", {}),
        ]
    )
    return {"action": action, "payload": payload}
