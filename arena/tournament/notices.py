"""What a summary says about the origin, the secrecy and the isolation of a run."""

from .manifest import RunManifest


def list_run_notices(manifest: RunManifest) -> list[str]:
    """What an import skipped, or else any secret seed. A run of built-in agents has none."""
    if manifest.imported:
        return manifest.imported.list_notices()
    if manifest.late_seed is not None:
        return [f"Seed: {manifest.config.seed}, and {manifest.late_seed} for pairings with a user's agent"]
    return [f"Seed: {manifest.config.seed}"] if manifest.has_user_agents else []


def list_sandbox_warnings(manifest: RunManifest) -> list[str]:
    """A sentence for each way in which agents from files or programs ran unrestricted."""
    if not manifest.has_file_agents:
        return []
    if manifest.config.in_process:
        return ["Agents ran in the referee's process, with no sandbox and no limits."]
    if not manifest.config.sandbox:
        return ["Agents ran with the sandbox off."]
    if manifest.unenforced:
        return [f"The system could not restrict: {', '.join(manifest.unenforced)}."]
    return []
