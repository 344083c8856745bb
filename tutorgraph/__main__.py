from tutorgraph.cli import main

main()
