from inkwalk.app.cli import main

main()
