"""The operations that turn one view of a player into the next."""

from typing import Any, cast

from maw.protocol.messages import (
    BoardCard,
    CardView,
    EmptiedSlot,
    FilledSlot,
    Gist,
    HandCard,
    Op,
    PlayerView,
    ShopCard,
)

_NUMBER_OPS = {"gold": "gold", "health": "hero_health", "armor": "armor"}


def player_ops(old: PlayerView, new: PlayerView, bought_from: int | None = None) -> list[Op]:
    """Whatever has no operation of its own goes whole into one `player_update`."""
    player_id = new["player_id"]
    before = cast("dict[str, Any]", old)
    fields = {key: value for key, value in new.items() if value != before[key]}
    ops: list[Op] = []
    for key, name in _NUMBER_OPS.items():
        if key in fields:
            ops.append(cast("Op", {"op": name, "player_id": player_id, "value": fields.pop(key)}))
    if "shop" in fields and len(old["shop"]) == len(new["shop"]):
        del fields["shop"]
        slots = _changed_slots(old["shop"], new["shop"])
        ops.append({"op": "shop_update", "player_id": player_id, "slots": slots})

    hand = old["hand"]
    if bought_from is not None:  # It passes through the hand even if it then merges into a triple.
        hand = [*hand, _in_hand(cast("ShopCard", old["shop"][bought_from]), len(hand))]
        hand[-1] = next((c for c in new["hand"] if _same(c, hand[-1])), hand[-1])
        ops.append({"op": "hand_add", "player_id": player_id, "card": hand[-1]})
    fields.pop("hand", None)
    if hand != new["hand"] and not _add_hand_ops(ops, player_id, hand, new["hand"]):
        fields["hand"] = new["hand"]

    if fields.pop("board", None) is not None:
        _add_board_ops(ops, player_id, old["board"], new["board"])
    if (frozen := new["flags"]["shop_frozen"]) != old["flags"]["shop_frozen"]:
        ops.append({"op": "freeze_state", "player_id": player_id, "value": frozen})
    if fields:
        ops.append({"op": "player_update", "player_id": player_id, "fields": fields})
    return ops


def gist(old: PlayerView, new: PlayerView, ops: list[Op], bought_from: int | None) -> Gist:
    summary: Gist = {}
    if change := new["gold"] - old["gold"]:
        summary["gold_change"] = change
    for op in ops:
        if op["op"] == "hand_add":
            card = op["card"]
            summary["hand_add"] = {"instance_id": card["instance_id"], "card_id": card["card_id"]}
            break
    if bought_from is not None:
        summary["shop_remove"] = bought_from
    return summary


def _changed_slots(
    old: list[ShopCard | None], new: list[ShopCard | None]
) -> list[FilledSlot | EmptiedSlot]:
    slots: list[FilledSlot | EmptiedSlot] = []
    for index, card in enumerate(new):
        if card is None and old[index] is not None:
            slots.append(EmptiedSlot(index=index, card_id=None))
        elif card is not None and card != old[index]:
            slots.append(cast("FilledSlot", {"index": index, **card}))
    return slots


def _add_hand_ops(ops: list[Op], player_id: str, old: list[HandCard], new: list[HandCard]) -> bool:
    """Returns whether removing and adding were enough: a card may also change where it is."""
    staying = {card["instance_id"] for card in new}
    kept: list[HandCard] = []
    for card in old:
        if card["instance_id"] in staying:
            kept.append({**card, "hand_index": len(kept)})
        else:
            ops.append(
                {
                    "op": "hand_remove",
                    "player_id": player_id,
                    "hand_index": len(kept),
                    "instance_id": card["instance_id"],
                }
            )
    for card in new[len(kept) :]:
        ops.append({"op": "hand_add", "player_id": player_id, "card": card})
    return kept == new[: len(kept)]


def _add_board_ops(
    ops: list[Op], player_id: str, old: list[BoardCard], new: list[BoardCard]
) -> None:
    """Removals come first, so that an insert always finds its slot empty."""
    leaving = {(card["slot"], card["instance_id"]): card for card in old}
    puts = []
    for card in new:
        before = leaving.pop((card["slot"], card["instance_id"]), None)
        if card != before:
            name = "board_insert" if before is None else "board_update"
            puts.append(cast("Op", {"op": name, "player_id": player_id, **card}))
    for slot, instance_id in leaving:
        ops.append(
            {"op": "board_remove", "player_id": player_id, "slot": slot, "instance_id": instance_id}
        )
    ops += puts


def _in_hand(card: ShopCard, index: int) -> HandCard:
    common = {key: value for key, value in card.items() if key in CardView.__required_keys__}
    return cast("HandCard", {"hand_index": index, **common})


def _same(card: HandCard, other: HandCard) -> bool:
    return (card["instance_id"], card["hand_index"]) == (other["instance_id"], other["hand_index"])
