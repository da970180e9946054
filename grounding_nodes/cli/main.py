"""Runs one command, and turns a user's mistake into one sentence."""

from __future__ import annotations

import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

from grounding_nodes.cli.arguments import parse_arguments
from grounding_nodes.errors import USER_ERROR_STATUS, GroundingError
from grounding_nodes.printable import printable


def main(argv: Sequence[str] | None = None) -> int:
    # The matrices are small, and idle BLAS threads would spin on a robot's few cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    args = parse_arguments(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error does
    try:
        # Imported only now, which keeps --help quick.
        module = importlib.import_module(f"grounding_nodes.cli.{args.module}")
        getattr(module, args.command)(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 0 if args.command in ("up", "node") else 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (GroundingError, OSError) as error:
        cause = str(error)
        if isinstance(error, OSError) and error.filename:
            cause = f"{error.filename}: {error.strerror}"
        print(f"grounding {args.command}: {printable(cause)}", file=sys.stderr)
        return USER_ERROR_STATUS
    return 0
