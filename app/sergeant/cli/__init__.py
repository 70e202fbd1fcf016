"""The `sergeant` command. Each module here defines one subcommand, as `command`: new_bot.py is `sergeant new-bot`."""

import ast
import pkgutil
from importlib import import_module, resources

import click


class LazyGroup(click.Group):
    """Imports only the subcommand that is run, since some load Redis or Numba."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(__path__)
        return sorted(
            module.name.replace("_", "-") for module in modules if not module.ispkg and not module.name.startswith("_")
        )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _read_summary(name)) for name in self.list_commands(ctx)])


def _read_summary(name: str) -> str:
    """Return the first line of a subcommand's docstring, without importing it."""
    module = ast.parse(resources.read_text(__name__, f"{name.replace('-', '_')}.py"))
    function = next(node for node in module.body if isinstance(node, ast.FunctionDef) and node.name == "command")
    return (ast.get_docstring(function) or "").partition("\n")[0]


@click.group("sergeant", cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sergeant")
def main() -> None:
    """A server for the card game 3-5-8 (Sergeant Major), and tools for its bots."""
