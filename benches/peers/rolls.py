"""The large rolls' peer: icepool.

Prints the seconds that the roll named took, imports left out, and then each outcome that can come with its chance.
"""

import sys
import time
from collections.abc import Callable

import icepool  # type: ignore[import-untyped]

ROLLS: dict[str, Callable[[], "icepool.Die[int]"]] = {
    "100d10kh50": lambda: icepool.d(10).highest(100, 50),
    # Twenty rolls in all, after which the chance of going on is under 1e-15.
    "50d6!": lambda: 50 @ icepool.d(6).explode(depth=19),
    "{10d4+10d8+10d12}kh15": lambda: icepool.standard_pool({4: 10, 8: 10, 12: 10}).highest(15).sum(),
}

if __name__ == "__main__":
    start = time.perf_counter()
    die = ROLLS[sys.argv[1]]()
    chances = [(outcome, ways / die.denominator()) for outcome, ways in die.items()]
    print(time.perf_counter() - start)
    for outcome, chance in chances:
        if chance > 0:
            print(outcome, chance)
