"""A client that knows no rules: it only does what a combat log says, and checks that it can."""

SURVIVOR_FIELDS = ("instance_id", "card_id", "attack", "health")


def read_log(combat_start, payloads):
    """The boards that these event payloads leave, in the form of `combat_result`'s survivors."""
    reader = LogReader(combat_start)
    for payload in payloads:
        reader.apply(payload)
    assert reader.ended, "the log has no combat_end"
    return reader.survivors()


class LogReader:
    def __init__(self, combat_start):
        self.boards = {player_id: {} for player_id in combat_start["boards"]}
        self.seen_ids = set()
        self.ended = False
        for player_id, minions in combat_start["boards"].items():
            for minion in minions:
                self._add(player_id, minion)

    def apply(self, event):
        assert not self.ended, "an event follows combat_end"
        match event["kind"]:
            case "set_attacker" | "set_target":
                self._find(event)
            case "attack_start":
                self._find(event["attacker"])
                self._find(event["defender"])
            case "divine_shield_pop":
                self._find(event)["keywords"].remove("Divine Shield")
            case "damage_resolve":
                for entry in event["entries"]:
                    minion = self._find(entry)
                    minion["health"] -= entry["amount"]
                    assert minion["health"] == entry["new_health"]
            case "stat_change":
                self._find(event).update(attack=event["attack"], health=event["health"])
            case "minion_died":
                assert self._take(event)["health"] <= 0
            case "minion_moved":
                self._put(event["player_id"], event["to"], self._take(event))
            case "summon" | "reborn_spawn":
                self._add(event["player_id"], event)
            case "deathrattle_trigger":
                assert event["source"]["instance_id"] in self.seen_ids
            case "combat_end":
                self.ended = True
            case kind:
                assert kind == "log"

    def survivors(self):
        return {
            player_id: [
                {key: board[slot][key] for key in SURVIVOR_FIELDS} for slot in sorted(board)
            ]
            for player_id, board in self.boards.items()
        }

    def _find(self, name):
        minion = self.boards[name["player_id"]][name["slot"]]
        assert minion["instance_id"] == name["instance_id"]
        return minion

    def _take(self, name):
        self._find(name)
        return self.boards[name["player_id"]].pop(name["slot"])

    def _add(self, player_id, fields):
        assert fields["instance_id"] not in self.seen_ids
        self.seen_ids.add(fields["instance_id"])
        minion = {key: fields[key] for key in SURVIVOR_FIELDS}
        self._put(player_id, fields["slot"], minion | {"keywords": list(fields["keywords"])})

    def _put(self, player_id, slot, minion):
        assert slot in range(7)
        assert slot not in self.boards[player_id], "two minions share a slot"
        self.boards[player_id][slot] = minion
