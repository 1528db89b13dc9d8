from neurorl.cli import main

main()
