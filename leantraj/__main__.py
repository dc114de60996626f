from leantraj.cli.main import main

main(prog_name="leantraj")
