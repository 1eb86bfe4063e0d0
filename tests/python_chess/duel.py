#!/usr/bin/env python3
"""Plays two builds of `plyward uci` against each other, with python-chess as the referee.

Usage: duel.py FIRST SECOND [--pairs N] [--seconds S] [--increment S] [--seed N]

Each random opening is played with both colours. It prints the first build's Elo lead with a 95%
interval from the pairs, and fails if the first build lost on time.
"""

import argparse
import math
import random
import statistics
import sys
import time
from collections import Counter

import chess
from chess.engine import Limit, SimpleEngine

OPENING_PLIES = 4


def opening(rng: random.Random) -> chess.Board:
    board = chess.Board()
    while board.ply() < OPENING_PLIES:
        board.push(rng.choice(list(board.legal_moves)))
    return opening(rng) if board.is_game_over() else board


def play(
    board: chess.Board, engines: dict[chess.Color, SimpleEngine], seconds: float, increment: float
) -> tuple[chess.Color | None, str]:
    """Returns the winner, and why the game ended."""
    clocks, game = {chess.WHITE: seconds, chess.BLACK: seconds}, object()
    while True:
        if outcome := board.outcome():
            return outcome.winner, outcome.termination.name.lower()
        if board.is_repetition(3) or board.is_fifty_moves():
            return None, "claimed"
        limit = Limit(
            white_clock=clocks[chess.WHITE],
            black_clock=clocks[chess.BLACK],
            white_inc=increment,
            black_inc=increment,
        )
        start = time.perf_counter()
        move = engines[board.turn].play(board, limit, game=game).move
        clocks[board.turn] -= time.perf_counter() - start
        if clocks[board.turn] < 0:
            return not board.turn, "time"
        if move is None or not board.is_legal(move):
            sys.exit(f"failed: the move {move} in {board.fen()}")
        clocks[board.turn] += increment
        board.push(move)


def elo(score: float) -> float:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else (score - 0.5) * math.inf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs=2, help="the paths of the two binaries")
    parser.add_argument("--pairs", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=2.0)
    parser.add_argument("--increment", type=float, default=0.02)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.pairs < 2:
        parser.error("an interval takes at least 2 pairs")
    rng = random.Random(arguments.seed)
    scores: list[float] = []
    endings: Counter[tuple[float, str]] = Counter()
    commands = [[build, "uci"] for build in arguments.builds]
    with SimpleEngine.popen_uci(commands[0]) as first, SimpleEngine.popen_uci(commands[1]) as second:
        for _ in range(arguments.pairs):
            start, points = opening(rng), 0.0
            for colour in chess.COLORS:
                engines = {colour: first, not colour: second}
                winner, why = play(start.copy(), engines, arguments.seconds, arguments.increment)
                point = 0.5 if winner is None else float(winner == colour)
                endings[point, why] += 1
                points += point
            scores.append(points / 2)
    mean, margin = statistics.mean(scores), 1.96 * statistics.stdev(scores) / math.sqrt(len(scores))
    for (point, why), games in sorted(endings.items(), reverse=True):
        print(f"{games} {['lost', 'drawn', 'won'][int(2 * point)]} by {why}")
    print(f"Elo {elo(mean):+.0f} [{elo(mean - margin):+.0f}, {elo(mean + margin):+.0f}]")
    if endings[0.0, "time"]:
        sys.exit("failed: the first build lost on time")


if __name__ == "__main__":
    main()
