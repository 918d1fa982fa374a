"""`python -m ave_desktop`."""

from ave_desktop.cli.main import main

if __name__ == "__main__":
    main()
