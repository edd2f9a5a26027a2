"""Whole matches of the bot against three who play at random, on the real rules and views."""

import contextlib
import random

from gamehall import Chance, Refusal, Timeout
from maw.bot import choose
from maw.protocol import views
from maw.protocol.requests import read_request
from maw.rules import recruit, referee
from maw.rules.commands import Act, Arrive, Ready
from maw.rules.match import Pace, Phase

PACE = Pace(
    hero_seconds=20, recruit_seconds=60, grace_seconds=2, replay_seconds=0, bots_first=False
)
MOST_STEPS_IN_A_TURN = 80


class Table:
    def __init__(self, seed):
        self.match = referee.new_match("match", None, False, Chance.seeded(seed))
        self.now = 0.0
        for who in "abcd":
            self.apply(Arrive(who))

    def apply(self, command):
        referee.apply(self.match, command, PACE, self.now)

    def run_to_next_turn(self):
        while self.match.phase not in (Phase.RECRUIT, Phase.GAME_OVER):
            self.now = referee.deadline(self.match, PACE)
            self.apply(Timeout())

    def view(self, seat):
        return views.full_state(self.match, seat, self.now)

    def bot_step(self, seat, refused=False):
        message = choose(self.view(seat), views.open_offer(seat), refused)
        self.apply(read_request(message).act(seat.who))
        return message

    def bot_turn(self, seat):
        """Returns each action that the bot took, or the code with which it was refused."""
        steps, refused = [], False
        while not seat.ready:
            assert len(steps) < MOST_STEPS_IN_A_TURN, steps
            try:
                steps.append(self.bot_step(seat, refused)["action"])
                refused = False
            except Refusal as refusal:
                steps.append(refusal.code)
                refused = True
        return steps

    def random_turn(self, seat, dice):
        """Spend all the gold on random cards and upgrades, selling at random to make room."""
        tavern, pool = seat.tavern, self.match.pool
        if dice.random() < 0.4:
            with contextlib.suppress(Refusal):
                recruit.upgrade(tavern, pool)
        while tavern.gold >= tavern.minion_cost and any(tavern.shop):
            recruit.buy(tavern, pool, dice.choice([i for i, one in enumerate(tavern.shop) if one]))
            recruit.settle_offers(tavern, pool)
            while tavern.hand:
                if all(tavern.board):
                    recruit.sell(tavern, pool, dice.choice(tavern.board).id)
                recruit.play(tavern, pool, tavern.hand[0].id)
                recruit.settle_offers(tavern, pool)
        self.apply(Act(seat.who, Ready()))


def play_against_random(seed):
    """Returns the bot's place, and all its steps. The seed picks its seat, and so its hero."""
    table, dice = Table(seed), random.Random(seed)
    bot = table.match.seats[seed % 4]
    steps = []
    table.run_to_next_turn()
    while bot.place is None:
        steps += table.bot_turn(bot)
        for seat in table.match.living:
            if seat is not bot:
                table.random_turn(seat, dice)
        table.run_to_next_turn()
    return bot.place, steps
