#!/usr/bin/env python3
"""Builds the playground into a folder of static files, and serves that on this computer."""

import argparse
import functools
import http.server
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
TARGET = "wasm32-unknown-unknown"


def build(folder: Path) -> None:
    if shutil.which("rustup"):
        installed = subprocess.run(["rustup", "target", "list", "--installed"], capture_output=True, text=True)
        if TARGET not in installed.stdout.split():
            subprocess.run(["rustup", "target", "add", TARGET], check=True)
    # The same versions of the dependencies as the library is tested with.
    if not (HERE / "Cargo.lock").exists():
        shutil.copy(REPOSITORY / "Cargo.lock", HERE)
    built = REPOSITORY / "target"
    subprocess.run(["cargo", "build", "--release", "--target", TARGET, "--target-dir", str(built)], cwd=HERE, check=True)
    shutil.copytree(HERE / "site", folder, dirs_exist_ok=True)
    shutil.copy(built / TARGET / "release" / "playground.wasm", folder)


class Files(http.server.SimpleHTTPRequestHandler):
    # Browsers insist on these two, and some systems know neither.
    extensions_map = {".js": "text/javascript", ".wasm": "application/wasm"}

    def log_message(self, *_: object) -> None:
        pass


def serve(folder: Path, port: int) -> None:
    with http.server.ThreadingHTTPServer(("127.0.0.1", port), functools.partial(Files, directory=folder)) as server:
        print(f"The playground is at http://127.0.0.1:{server.server_port}/ until you press Ctrl-C.", flush=True)
        server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=REPOSITORY / "target" / "playground", help="the folder to build into")
    parser.add_argument("--port", type=int, default=8000, help="0 takes any free port [default: 8000]")
    parser.add_argument("--build-only", action="store_true", help="build the files, and do not serve them")
    arguments = parser.parse_args()
    try:
        build(arguments.out)
        print(f"The files are in {arguments.out}.", flush=True)
        if not arguments.build_only:
            serve(arguments.out, arguments.port)
    except (OSError, OverflowError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
