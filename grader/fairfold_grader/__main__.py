"""`python -m fairfold_grader`, the same as `fairfold`."""

from fairfold_grader.cli import main

main()
