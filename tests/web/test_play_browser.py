"""The Play screen in Chromium."""

import pytest
from playwright.sync_api import expect

import arena
from arena.loading.descriptor import create_descriptor
from arena.loading.registry import AGENTS, GAMES
from arena.web.allow_list import GAME_ALLOW_LIST

SHORT_GAME_OPTIONS = {
    "2048": "max_tile=16",
    "chase": "maze=small,move_limit=4",
    "gomoku": "size=5",
    "hex": "size=3",
    "kalah": "pits=2,seeds=2",
    "liars_dice": "sides=3",
    "nim": "heap=7",
    "pig": "target=8,seats=3",
    "prisoners_dilemma": "iterations=2",
    "pursuit": "move_limit=3",
    "rps": "throws=2",
}
USER_GAME = """
import arena

class Countdown(arena.Game):
    action_count = 2
    def initial(self): return (9, 0)
    def player(self, state): return state[1]
    def actions(self, state): return [0, 1]
    def play(self, state, action): return (state[0] - action - 1, 1 - state[1])
    def is_over(self, state): return state[0] <= 0
    def reward(self, state, seat): return -1.0 if seat == state[1] else 1.0
    def render(self, state): return f"<b>{state[0]}</b> left"
    def action_name(self, action): return ("<i>one", "two")[action]
"""
FAULTY_AGENT = """
import arena

def act(turn):
    if turn.state[0] < 7:
        raise ValueError("<img src=x> overflow")
    return arena.Decision(0, note="<script>alert(1)</script>")
"""
FOOLS_MATE_AGENT = """
def act(turn):
    return turn.game.parse_move(turn.state, "g4" if turn.history else "f3")
"""
# Clicks marked cells and buttons. The loop runs in the page, which saves a round trip for each click.
PLAY_TO_END = """async () => {
  const root = document.getElementById("play");
  let clickCount = 0;
  for (;;) {
    while (root.ariaBusy === "true") {
      await new Promise((resolve) => new MutationObserver((_, observer) => resolve(observer.disconnect()))
        .observe(root, { attributes: true }));
    }
    const choices = root.querySelectorAll("#actions button, .cell:has(.mark-legal)");
    if (choices.length === 0) return clickCount;
    const choice = choices[(clickCount++ * 7919) % 104729 % choices.length];
    choice.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = choice.getBoundingClientRect();
    const event = new MouseEvent("click", { bubbles: true, detail: 1 });
    document.elementFromPoint(x + width / 2, y + height / 2).dispatchEvent(event);
  }
}"""


@pytest.fixture(scope="module")
def play_url(start_server, tmp_path_factory):
    directory = tmp_path_factory.mktemp("play")
    (directory / "countdown.py").write_text(USER_GAME)
    (directory / "faulty.py").write_text(FAULTY_AGENT)
    (directory / "fool.py").write_text(FOOLS_MATE_AGENT)
    games = {"countdown": create_descriptor(str(directory / "countdown.py"), GAMES)}
    agents = {name: create_descriptor(str(directory / f"{name}.py"), AGENTS) for name in ("faulty", "fool")}
    return start_server(games=games, agents=agents) + "/play"


def wait_until_idle(page):
    page.wait_for_selector('#play[aria-busy="false"]', timeout=180_000)


def start_game(page, play_url, game, agent="random", seat=0):
    page.goto(f"{play_url}?game={game}&agent={agent}&seat={seat}")
    with page.expect_response("**/api/play") as creation:
        page.get_by_role("button", name="Start").click()
    assert creation.value.ok, creation.value.text()
    wait_until_idle(page)


def locate_cell(page, row, column):
    return page.locator(f'[data-row="{row}"][data-column="{column}"]')


def list_own_moves(page):
    wait_until_idle(page)
    texts = page.locator("#moves li").all_text_contents()
    return [text.removeprefix("You ") for text in texts if text.startswith("You ")]


@pytest.mark.parametrize(("index", "name"), list(enumerate(sorted(GAME_ALLOW_LIST.keys() - {"chess"}))))
def test_a_whole_game_is_played_by_clicks(page, play_url, index, name):
    spec = f"{name}:{SHORT_GAME_OPTIONS[name]}" if name in SHORT_GAME_OPTIONS else name
    start_game(page, play_url, spec, seat=index % 2)
    assert page.evaluate(PLAY_TO_END) > 0 or name == "pig"  # An opponent may reach the target first.
    expect(page.locator("#play-status.is-result")).to_be_visible()
    expect(page.locator("#error")).to_be_hidden()


def test_a_whole_game_of_chess_is_played_by_clicks(page, play_url):
    start_game(page, play_url, "chess", "fool", seat=1)
    assert locate_cell(page, 0, 0).bounding_box()["y"] > locate_cell(page, 7, 0).bounding_box()["y"]
    page.get_by_role("button", name="Flip board").click()
    assert locate_cell(page, 0, 0).bounding_box()["y"] < locate_cell(page, 7, 0).bounding_box()["y"]
    for cell in [(0, 1), (1, 4), (3, 4), (0, 3), (4, 7)]:  # The first click selects a piece that stays.
        locate_cell(page, *cell).click()
        wait_until_idle(page)
    assert list_own_moves(page) == ["e5", "Qh4#"]
    expect(page.locator("#play-status")).to_have_text("You win.")


def test_double_click_reload_hint_undo_and_new_game(page, play_url):
    start_game(page, play_url, "connect4", "level=1")
    locate_cell(page, 2, 3).dblclick(delay=100)
    assert list_own_moves(page) == ["3"]
    expect(page.locator("#opponent-search")).to_contain_text("Nodes")
    page.reload()
    assert list_own_moves(page) == ["3"]
    page.get_by_role("button", name="Hint").click()
    wait_until_idle(page)
    expect(page.locator(".mark-hinted")).to_have_count(1)
    expect(page.locator("#hint-search")).to_contain_text("Expects")
    page.get_by_role("button", name="Undo").click()
    assert list_own_moves(page) == []
    locate_cell(page, 5, 0).press("ArrowRight")
    page.keyboard.press("Enter")
    assert list_own_moves(page) == ["1"]
    with page.expect_navigation():
        page.get_by_role("button", name="New game").click()
    assert list_own_moves(page) == []


def test_a_promotion_offers_a_choice(page, start_server, tmp_path):

    results = arena.run(
        "chess",
        {"first": lambda turn: turn.actions[0], "last": lambda turn: turn.actions[-1]},
        in_process=True,
        rounds=1,
        position="7k/P7/8/8/8/8/6PP/K7 w - - 0 1",
        max_moves=2,
        out=tmp_path / "run",
    )
    page.goto(f"{start_server(directory=results.directory)}/play?from=0&ply=0&agent=random")
    page.get_by_role("button", name="Start").click()
    wait_until_idle(page)
    locate_cell(page, 1, 0).click()
    locate_cell(page, 0, 0).click()
    expect(page.locator("#actions button")).to_have_count(4)
    page.get_by_role("button", name="a8=N").click()
    assert list_own_moves(page) == ["a8=N"]


def test_arrow_keys_move_in_the_chase(page, play_url):
    start_game(page, play_url, "chase:maze=small")
    for key in ("ArrowUp", "ArrowRight", "ArrowLeft"):  # A wall blocks the first.
        page.keyboard.press(key)
        wait_until_idle(page)
    assert list_own_moves(page) == ["east", "west"]


def test_a_users_game_shows_text_and_a_faulty_agent_forfeits(page, play_url):
    start_game(page, play_url, "countdown", "faulty")
    expect(page.locator("#play-board")).to_have_text("<b>9</b> left")
    page.get_by_role("button", name="<i>one").click()
    wait_until_idle(page)
    expect(page.locator("#opponent-search")).to_contain_text("<script>alert(1)</script>")
    page.get_by_role("button", name="two").click()
    wait_until_idle(page)
    expect(page.locator("#play-status")).to_have_text("faulty forfeits (error). You win.")
    expect(page.locator("#error")).to_contain_text("ValueError: <img src=x> overflow")
    page.get_by_role("button", name="Undo").click()
    wait_until_idle(page)
    expect(page.locator("#play-board")).to_have_text("<b>7</b> left")
