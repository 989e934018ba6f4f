from fairfold_grader.cli import main

main()
