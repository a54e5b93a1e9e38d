"""``arena replay``"""

import time
from typing import TYPE_CHECKING

import click

from ...errors import ArenaError, HiddenInformationError, InputError
from ...utils.text import escape_line
from ..output import print_text

if TYPE_CHECKING:
    from ...match.replay import Replay


@click.command("replay", epilog="Example: arena replay results/cup 12 --gif game.gif")
@click.argument("directory", type=click.Path())
@click.argument("game_id", type=int, required=False)
@click.option("--agent", metavar="NAME", help="List only this agent's games.")
@click.option("--outcome", metavar="OUTCOME", help="List only a win, draw, loss or forfeit.")
@click.option("--mistakes/--no-mistakes", default=True, help="Mark the mistakes that the solver finds.")
@click.option("--seat", type=int, help="Show only what this seat saw, in a game of hidden information.")
@click.option("--gif", type=click.Path(), help="Write an animation to this file.")
@click.option(
    "--delay", type=click.FloatRange(0, 60), metavar="SECONDS", help="Animate, with this delay between moves."
)
def command(
    *,
    directory: str,
    game_id: int | None,
    agent: str | None,
    outcome: str | None,
    mistakes: bool,
    seat: int | None,
    gif: str | None,
    delay: float | None,
) -> None:
    """Show a recorded game, move by move. Without GAME_ID, list the games."""
    from ...api import load
    from ...rendering.animation import Animation
    from ...report.tables import format_text

    if game_id is None:
        if gif or delay or seat is not None:
            raise InputError("--gif, --delay and --seat need a GAME_ID")
        click.echo(format_text(load(directory).list_games(agent, outcome)))
        return
    if agent or outcome:
        raise InputError("--agent and --outcome filter the list of games, so they take no GAME_ID")
    (replay,) = load(directory).replays([game_id])
    frames = replay.list_frames(seat)
    if gif:
        animation = Animation(replay.game)
        first_frame, *other_frames = (animation.render_frame(frame.state).quantize(64) for frame in frames)
        frame_milliseconds = 1000 * (delay or min(0.6, max(0.04, 25 / len(frames))))
        try:
            first_frame.save(
                gif,
                "GIF",
                save_all=True,
                append_images=other_frames,
                duration=[frame_milliseconds] * len(other_frames) + [2000],
                loop=0,
            )
        except OSError as error:
            raise InputError(f"cannot write {gif}: {error.strerror}") from None
        click.echo(f"Wrote {escape_line(gif)}")
        return
    notes_by_ply = _find_mistake_notes(replay) if mistakes and not replay.game.hides_information else {}
    for step, frame in enumerate(frames):
        if delay:
            time.sleep(delay if step else 0)
            click.clear()
        if delay or step == 0:
            click.echo(escape_line(replay.title))
        lines = filter(None, [frame.caption, notes_by_ply.get(frame.ply), replay.game.render(frame.state)])
        print_text("\n".join(["", *lines]))
    print_text("\n".join(["", replay.ending, *(seat["error"] for seat in replay.seats if seat["error"])]))


def _find_mistake_notes(replay: Replay) -> dict[int, str]:
    """The game is still shown if the solver fails."""
    from ...analysis.mistakes import index_better_moves, judge_moves
    from ...analysis.solver_oracle import DEFAULT_NODE_LIMIT, SolverOracle

    try:
        better_moves = index_better_moves(judge_moves([replay], SolverOracle(DEFAULT_NODE_LIMIT)))
        moves = better_moves.get(replay.game_id, {})
        return {ply: f"A mistake: {move} was better." for ply, move in moves.items()}
    except HiddenInformationError:
        return {}
    except ArenaError as error:
        click.echo(escape_line(f"The moves cannot be judged: {error}"), err=True)
        return {}
