"""The coin table's peer: the closed form in numpy, written by polars.

Writes a million rows to the file named, and prints the seconds that took, imports left out.
"""

import sys
import time

import numpy as np
import polars as pl


def write_table(path: str) -> None:
    """Write Alice's chance for 100 piles, 100 values of p and 100 of q."""
    chances = np.arange(100, 200) / 200
    stones, p, q = np.meshgrid(np.arange(1, 101), chances, chances, indexing="ij", sparse=True)
    taken = p + q - p * q
    unsettled = (p * q / taken * (1 - p) * (1 - q) / (1 - p * q)) ** (stones // 2)
    steady = p * (1 - q) / (p * (1 - q) + q * (1 - p))
    alice_wins = steady * (1 - unsettled) + stones % 2 * p / taken * unsettled
    columns = np.broadcast_arrays(stones, p, q, alice_wins)
    table = pl.DataFrame([column.ravel() for column in columns], schema=["stones", "p", "q", "alice_wins"])
    table.write_csv(path)


if __name__ == "__main__":
    start = time.perf_counter()
    write_table(sys.argv[1])
    print(time.perf_counter() - start)
