"""For `torchrun -m vitcourse`."""

from vitcourse.cli import main

main()
