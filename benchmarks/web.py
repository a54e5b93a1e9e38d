"""The response times and memory of `arena serve` on a million games, against pandas reading their moves.

Usage: python benchmarks/web.py [OPTION...], where each OPTION, such as --anonymise, goes to `arena serve`.
"""

import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx2
import pandas as pd
import psutil

import arena

AGENT_COUNT, ROUND_COUNT, GROWN_ROUND_COUNT = 10, 11_112, 15_000
REQUEST_COUNT, SEARCH_SECONDS = 20, 10
ARENA = [sys.executable, "-m", "arena"]


def time_call(function, *arguments):
    start_time = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start_time


@contextmanager
def start_server(directory):
    command = [*ARENA, "serve", directory, "--port", "0", *sys.argv[1:]]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline())[0]
            hooks = {"response": [httpx2.Response.raise_for_status]}
            with httpx2.Client(base_url=url, timeout=120, event_hooks=hooks, trust_env=False) as client:
                yield server, client
        finally:
            server.terminate()


class Visitor:
    """Requests each screen with random parameters, and records the times and the server's memory."""

    def __init__(self, server, client):
        self._server, self._client, self._rng = server, client, random.Random(0)
        self._agents = re.findall(r'<option value="([^"]+)">', client.get("/games").text)[-AGENT_COUNT:]
        self.peak_bytes = 0

    def visit_screens(self):
        """Return the seconds of each screen. The replay is a page and its frames, of a random game."""
        agent, opponent = self._rng.sample(self._agents, 2)
        query = httpx2.QueryParams(
            agent=agent, opponent=opponent, outcome="win", page=self._rng.randint(1, 99)
        )
        list_path = f"/games?page={self._rng.randint(1, 20_000)}"
        replay_path = self._rng.choice(re.findall(r"/games/\d+", self._client.get(list_path).text))
        paths = {
            "Standings": "/",
            "A page of all games": list_path,
            "A filtered page of games": f"/games?{query}",
            "A replay": replay_path,
        }
        seconds = {label: time_call(self._client.get, path) for label, path in paths.items()}
        self.peak_bytes = max(self.peak_bytes, self._server.memory_info().rss)
        return seconds

    def measure_until(self, is_done):
        samples = [self.visit_screens()]
        while not is_done(samples):
            samples.append(self.visit_screens())
        return samples


def print_times(heading, samples, read_seconds):
    print(f"{heading} ({len(samples)} requests each): median, slowest, and pandas's time divided by each")
    for label in samples[0]:
        seconds = [sample[label] for sample in samples]
        median, slowest = statistics.median(seconds), max(seconds)
        ratios = f"{read_seconds / median:>8.0f}x{read_seconds / slowest:>6.0f}x"
        print(f"  {label:<28}{median * 1000:>6.0f} ms{slowest * 1000:>6.0f} ms{ratios}")


def run_long_search(client):
    """Start a game in which the agent moves first, and wait for its move."""
    setup = {"game": "connect4", "agent": f"minimax:depth=20,time={SEARCH_SECONDS}", "seat": 1}
    url = client.post("/api/play", json=setup).json()["url"]
    while client.get(f"/api{url}?wait").json()["activity"]:
        pass


def main(directory):
    arena.run("connect4", ["random"] * AGENT_COUNT, rounds=ROUND_COUNT, out=directory, progress=False)
    read_seconds = min(time_call(pd.read_parquet, f"{directory}/moves.parquet") for _ in range(3))
    print(f"pandas reads the moves in {read_seconds:.2f} s, at best of three")
    with start_server(directory) as (server, client), ThreadPoolExecutor(1) as executor:
        print(f"The first standings take {time_call(client.get, '/'):.1f} s")
        visitor = Visitor(server, client)
        visitor.visit_screens()
        print_times("Idle", visitor.measure_until(lambda done: len(done) == REQUEST_COUNT), read_seconds)
        search = executor.submit(time_call, run_long_search, client)
        samples = visitor.measure_until(lambda _: search.done())
        print_times(f"During a search of {search.result():.0f} s", samples, read_seconds)
        resume = [
            *ARENA,
            "resume",
            directory,
            "--rounds",
            str(GROWN_ROUND_COUNT),
            "--workers",
            "1",
            "--quiet",
        ]
        growth = executor.submit(subprocess.run, resume, check=True, stdout=subprocess.DEVNULL)
        print_times("While the run grows", visitor.measure_until(lambda _: growth.done()), read_seconds)
        growth.result()
        print(f"The server's largest resident size: {visitor.peak_bytes / 1e6:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as run_directory:
        main(run_directory)
