"""`python -m minidr` is the `minidr` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
