#!/usr/bin/env python3
"""Holds plyward's reading of PGN against python-chess, which serves only as an outside referee.

Usage: records.py PLYWARD
"""

import json
import random
import subprocess
import sys
from typing import Any

import chess
import chess.pgn

GAMES = 400
COMMENTS = ["solid; slow", "see (a), game #3", "[%clk 0:01:00]", '1-0 "now"', "é\n\n2. Nf3", "50%"]


def run(plyward: str, arguments: list[str], text: str) -> list[dict[str, Any]]:
    command = [plyward, *arguments, "--file", "-"]
    ran = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if ran.returncode != 0:
        sys.exit(f"failed: {ran.stderr}")
    return [json.loads(line) for line in ran.stdout.splitlines()]


def extend(node: chess.pgn.GameNode, plies: int, rng: random.Random) -> None:
    """Adds random moves, some with a comment, an annotation or a variation."""
    board = node.board()
    for _ in range(plies):
        moves = list(board.legal_moves)
        if not moves:
            return
        move = rng.choice(moves)
        child = node.add_main_variation(move)
        if rng.random() < 0.1:
            child.comments = [rng.choice(COMMENTS)]
        if rng.random() < 0.1:
            child.nags.add(rng.randrange(1, 140))
        if rng.random() < 0.08:
            other = node.add_variation(rng.choice(moves), starting_comment=rng.choice(COMMENTS))
            extend(other, rng.randrange(6), rng)
        board.push(move)
        node = child


def random_game(rng: random.Random) -> chess.pgn.Game:
    game = chess.pgn.Game()
    if rng.random() < 0.4:
        extend(game, rng.randrange(1, 60), rng)
        set_up = game.end().board()
        game = chess.pgn.Game()
        game.setup(set_up)
    game.headers["Event"] = rng.choice(['The "open" [A]', "a; b {c", "?"])
    game.headers["Result"] = rng.choice(["*", "1-0", "0-1", "1/2-1/2"])
    game.comments = rng.sample(COMMENTS, rng.randrange(3))
    extend(game, rng.choice([0, 3, 40, 200]), rng)
    return game


def reads_the_same_final_positions(plyward: str, rng: random.Random) -> None:
    games = [random_game(rng) for _ in range(GAMES)]
    for columns in (None, 40):
        text = "\n\n".join(game.accept(chess.pgn.StringExporter(columns=columns)) for game in games)
        records = run(plyward, ["perft", "chess", "--depth", "1", "--format", "json"], text)
        for game, record in zip(games, records, strict=True):
            fen, _, moves = record["position"].partition(" moves ")
            board = chess.Board(fen)
            for move in moves.split():
                board.push_uci(move)
            if board.fen() != game.end().board().fen():
                sys.exit(f"failed: {record['position']} is not the end of\n{game}")


def knows_who_can_win_on_time(plyward: str, rng: random.Random) -> None:
    """White's clock runs out at once, in endings with a few men."""
    boards: dict[str, chess.Board] = {}
    while len(boards) < GAMES:
        board = chess.Board(None)
        men = ["K", "k", *rng.choices("QRBBNNPrbbbnnnp", k=rng.randrange(1, 4))]
        for square, man in zip(rng.sample(chess.SQUARES, len(men)), men, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(man))
        if board.is_valid() and not board.is_game_over():
            boards[board.fen()] = board
    flags = ["--clock", "0.001us", "--table", "1", "--contender", "a:", "--contender", "b:"]
    for row in run(plyward, ["match", "chess", *flags, "--rows", "-"], "\n".join(boards)):
        is_drawn = boards[row["position"]].has_insufficient_material(chess.BLACK)
        if (row["points"] == 0.5) != is_drawn:
            sys.exit(f"failed: {row['points']} points on time in {row['position']}")


def main() -> None:
    for test in (reads_the_same_final_positions, knows_who_can_win_on_time):
        test(sys.argv[1], random.Random(1))
        print(f"ok: {test.__name__}, {GAMES} games")


if __name__ == "__main__":
    main()
