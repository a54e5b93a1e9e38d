"""Replaces and removes the entrants of a stored run."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, make_unknown_name_error, prefix_errors
from ..isolation.pool import AgentProcessPool
from ..loading.descriptor import Descriptor
from ..utils.file_snapshot import use_snapshot
from .manifest import RunManifest, check_sources_unchanged
from .registration import EntrantLoader

_REMOVED_REASON = "removed from the run"


class FieldChanges(NamedTuple):
    """Each name is an entrant's or a student's."""

    replacements: Mapping[str, object]
    removals: Collection[str]
    base_directory: Path
    """Relative paths in `replacements` are resolved against it."""


def apply_changes(manifest: RunManifest, changes: FieldChanges, pool: AgentProcessPool) -> bool:
    """Make `manifest` the next revision, with no stages. Return False if it has `changes` already."""
    replacements = {_resolve_name(manifest, name): entry for name, entry in changes.replacements.items()}
    removals = {_resolve_name(manifest, name) for name in changes.removals}
    if len(replacements) < len(changes.replacements) or removals & replacements.keys():
        raise InputError("an entrant is named twice in replace and remove")
    old_agents = {agent.name: agent for agent in manifest.agents}
    removals &= old_agents.keys()
    _validate_changes(manifest, replacements.keys(), removals)

    manifest.agents = [agent for agent in manifest.agents if agent.name not in {*replacements, *removals}]
    check_sources_unchanged(manifest)
    changed_names = set(removals)
    for name, entry in replacements.items():
        with use_snapshot(str(changes.base_directory), {}), prefix_errors(f"the replacement of {name}"):
            agent = EntrantLoader(manifest, pool).load_replacement(name, entry)
        old_agent = old_agents.get(name)
        agent.student = old_agent.student if old_agent else name
        manifest.agents.append(agent)
        manifest.absent_students.pop(agent.student, None)
        if not old_agent or _get_identity(agent) != _get_identity(old_agent):
            changed_names.add(name)
    indices = {name: index for index, name in enumerate(old_agents)}
    manifest.agents.sort(key=lambda agent: indices.get(agent.name, len(indices)))
    manifest.baselines = [name for name in manifest.baselines if name not in removals]
    for name in removals:
        if student := old_agents[name].student:
            manifest.absent_students[student] = _REMOVED_REASON
    if changed_names:
        manifest.agent_revisions |= dict.fromkeys(sorted(changed_names), manifest.revision + 1)
        manifest.stages = []
    return bool(changed_names)


def _resolve_name(manifest: RunManifest, name: str) -> str:
    """Names that were removed stay valid, so that an interrupted command can be repeated."""
    names = {each: each for each in (*manifest.absent_students, *manifest.agent_revisions)}
    names |= {agent.student: agent.name for agent in manifest.agents if agent.student}
    names |= {agent.name: agent.name for agent in manifest.agents}
    if name not in names:
        raise make_unknown_name_error("entrant", name, names)
    return names[name]


def _validate_changes(manifest: RunManifest, replaced: Collection[str], removed: Collection[str]) -> None:
    if manifest.config.sprt:
        raise InputError("a duel tests one pair of agents, so every game would change; start a new duel")
    schedule = manifest.create_schedule()
    schedule.format.validate_changes(schedule.plan, removed)
    for agent in manifest.agents:
        if agent.keep_state and agent.name not in removed and (replaced or removed):
            raise InputError(
                f"{agent.name} keeps its state between games, so each of its games depends on all its "
                "earlier ones and the result could not equal a fresh run; remove it, or start a new run"
            )


def _get_identity(agent: Descriptor) -> object:
    return agent.spec, agent.files, agent.data_files, agent.command, agent.build_command
