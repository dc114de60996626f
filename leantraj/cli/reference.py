"""The command reference: `python -m leantraj.cli.reference > docs/reference/cli.md`."""

import click

from leantraj.cli.main import main

_HEAD = """\
# Commands

This page is the help of each command. To update it, run
`python -m leantraj.cli.reference > docs/reference/cli.md`.
"""


def generate_reference() -> str:
    root = click.Context(main, info_name="leantraj", terminal_width=96, **main.context_settings)
    sections = [_HEAD]
    for name, command in sorted(main.commands.items()):
        if not command.hidden:
            text = command.get_help(click.Context(command, root, name))
            sections.append(f"## {name}\n\n```text\n{text}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    click.echo(generate_reference(), nl=False)
