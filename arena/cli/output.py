"""Prints text that users' files control, and the summary that ends a run."""

from typing import TYPE_CHECKING

import click

from ..utils.text import escape_control_characters, escape_line

if TYPE_CHECKING:
    from ..results import Results
    from ..tournament.config import SprtSettings


def print_text(text: str) -> None:
    """Print `text` with its control characters escaped, so that it cannot control the terminal."""
    click.echo(escape_control_characters(text))


def print_summary(results: Results) -> None:
    """Print the standings, any bracket, the forfeits, the excluded agents, the notices and any verdict."""
    from ..match.forfeits import NON_FORFEIT_TERMINATIONS
    from ..report.tables import format_text, summarize_standings
    from ..tournament.format_tables import FormatTables

    summary = summarize_standings(results.standings_columns, bool(results.baselines))
    sprt = results.settings.config.sprt
    hidden_columns = ["rank", "elo", "elo 95%"] if sprt else []
    click.echo(format_text({name: values for name, values in summary.items() if name not in hidden_columns}))
    if (bracket := FormatTables(results.archive).build_bracket()) is not None and len(bracket):
        click.echo(f"\nBracket:\n{format_text(bracket)}")
    if results.termination_counts.keys() - NON_FORFEIT_TERMINATIONS:
        _print_forfeits(results)
    if reasons := results.left_out.values():
        click.echo("\nLeft out:")
        for reason in reasons:
            click.echo("  " + escape_control_characters(reason).replace("\n", "\n      "))
    if absent_students := results.settings.absent_students:
        click.echo("\nStudents with no entrant:")
        for student, reason in absent_students.items():
            click.echo(escape_line(f"  {student}: {'left out' if reason in reasons else reason}"))
    click.echo()
    for line in [*results.notices, f"Results are in {results.directory}"]:
        click.echo(escape_line(line))
    if sprt:
        _print_verdict(results, sprt)


def _print_forfeits(results: Results) -> None:
    from ..isolation.confinement import DENIAL_HINTS
    from ..report.redaction import remove_directories
    from ..report.tables import format_text

    if (forfeits := results.forfeits()).empty:
        return
    last_lines = [
        remove_directories(error.strip().splitlines()[-1]).partition(" (sandbox: ")[0][:100]
        for error in forfeits["error"]
    ]
    click.echo("\nForfeits, with the first of each kind (tracebacks are in the games table's error column):")
    click.echo(format_text(forfeits.assign(error=last_lines)))
    for hint in DENIAL_HINTS.values():
        if forfeits["error"].str.endswith(hint).any():
            click.echo(hint)


def _print_verdict(results: Results, settings: SprtSettings) -> None:
    from ..experiments.sprt_match import summarize_duel

    result = summarize_duel(results, settings)
    first, second = (escape_line(agent.name) for agent in result.results.settings.agents)
    lower_bound, upper_bound = result.bounds
    click.echo(f"\n{sum(result.counts):,} pairs, scoring 0, 1/4, 1/2, 3/4 and 1: {list(result.counts)}")
    if not result.all_duplicates:
        click.echo(
            f"Elo {result.elo:+.1f} +/- {result.margin:.1f}; "
            f"LLR {result.llr:.2f} (stops at {lower_bound:.2f} or {upper_bound:.2f})"
        )
    hint = (
        "every pair was the same two games; add --opening 4"
        if result.all_duplicates
        else "allow more --rounds" + ", or more --openings if games repeat" * bool(results.settings.openings)
    )
    verdicts = {
        "better": f"{first} is better than {second}.",
        "not better": f"{first} is not better than {second} by {settings.elo1:g} Elo.",
        "undecided": f"Undecided: {hint}.",
    }
    click.secho(verdicts[result.verdict], bold=True)
