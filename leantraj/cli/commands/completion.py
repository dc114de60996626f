import click


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and paths in a shell.

    \b
    Example, in ~/.bashrc, ~/.zshrc and fish's config.fish:
      eval "$(leantraj completion bash)"
      eval "$(leantraj completion zsh)"
      leantraj completion fish | source
    """
    from click.shell_completion import shell_complete

    shell_complete(
        context.find_root().command, {}, "leantraj", "_LEANTRAJ_COMPLETE", f"{shell}_source"
    )
