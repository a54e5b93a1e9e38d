"""``python -m arena`` is the ``arena`` command."""

from .cli import main

main(prog_name="arena")
