#!/usr/bin/env python3
"""Makes OpenSpiel's Monte Carlo search a UGI engine, and shows how little an adapter needs.

    pip install open_spiel
    plyward match connect4 --nodes 1000 --contender ours: \\
        --contender 'theirs: --program "python3 examples/open_spiel_ugi.py connect4"'

`go nodes N` makes N simulations. The referee knows the rules, so no `query` is answered.
"""

import sys
from collections.abc import Callable

import pyspiel  # type: ignore[import-not-found]

# OpenSpiel's name for each game, and our name for each of its moves.
GAMES: dict[str, tuple[str, Callable[[int], str]]] = {
    "connect4": ("connect_four", lambda action: str(action + 1)),
    "othello": ("othello", lambda action: "pass" if action == 64 else f"{'abcdefgh'[action % 8]}{action // 8 + 1}"),
}
# The defaults of OpenSpiel's own example.
EXPLORATION, ROLLOUTS, MEMORY_MB, SOLVE = 2.0, 1, 1000, True


def serve(rules: str, name_of: Callable[[int], str]) -> None:
    game = pyspiel.load_game(rules)
    actions = {name_of(action): action for action in range(game.num_distinct_actions())}
    state, seed = game.new_initial_state(), 1
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("id name OpenSpiel MCTS\noption name GameSeed type string default <empty>\nugiok")
            case ["isready"]:
                print("readyok")
            case ["setoption", "name", "GameSeed", "value", number]:
                seed = int(number)
            case ["position", "startpos", *moves]:
                state = game.new_initial_state()
                for move in moves[1:]:
                    state.apply_action(actions[move])
            case ["go", "nodes", count]:
                seed = (seed + 1) % 2**31
                evaluator = pyspiel.RandomRolloutEvaluator(ROLLOUTS, seed)
                bot = pyspiel.MCTSBot(game, evaluator, EXPLORATION, int(count), MEMORY_MB, SOLVE, seed, False)
                print("bestmove", name_of(bot.step(state)))
            case ["position" | "go", *_]:
                sys.exit(f"expected position startpos or go nodes N, not {line.strip()!r}")
            case ["quit"]:
                break
        sys.stdout.flush()


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in GAMES:
        sys.exit(f"usage: {sys.argv[0]} {' | '.join(GAMES)}")
    serve(*GAMES[sys.argv[1]])
