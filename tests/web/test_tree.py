import httpx2
import pytest
from playwright.sync_api import expect

from arena.web.tree_trace import MAX_SCREEN_NODES

VISIBLE_LABELS = ".node:not(.unvisited) .label"


def test_search_is_stepped_through(page, server_url):
    page.goto(f"{server_url}/tree")
    page.get_by_label("Position or moves").fill("4,0,8,2")
    page.get_by_label("Depth").fill("3")
    with page.expect_navigation(url="**/tree?*position=4%2C0%2C8%2C2*depth=3") as navigation:
        page.keyboard.press("Enter")
    explanation, visible_labels = page.locator(".tree-explanation"), page.locator(VISIBLE_LABELS)
    expect(explanation).to_contain_text("At the root, max moves")
    assert navigation.value.ok
    initial_labels = visible_labels.all_text_contents()
    assert [label.split()[-1] for label in initial_labels] == ["-∞", "-∞", "∞"]

    page.keyboard.press("ArrowRight")
    expect(explanation).to_contain_text("After 1, min moves")
    expect(page.locator(".tree-board svg")).to_have_attribute("aria-label", "OXO\n.X.\n..X")
    page.keyboard.press("f")
    expect(explanation).to_contain_text("This min node returns")
    page.keyboard.press("Home")
    assert visible_labels.all_text_contents() == initial_labels

    page.keyboard.press("c")
    expect(explanation).to_contain_text("No move is left to prune")
    page.keyboard.type("cc")
    expect(explanation).to_contain_text("The other 3 moves are pruned")
    expect(page.locator(".pruned:not(.unvisited)")).to_have_count(1)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".pruned:not(.unvisited)")).to_have_count(0)
    page.locator(".node .label").first.click()
    expect(explanation).to_contain_text("At the root")


def test_autoplay_ends_with_the_finished_tree(page, server_url):
    page.clock.install()
    page.goto(f"{server_url}/tree?game=pig&options=target%3D8&algorithm=minimax&depth=1")
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(60_000)
    expect(page.locator(".tree-explanation")).to_contain_text("The search is complete")
    expect(page.locator(".unvisited")).to_have_count(0)
    expect(page.locator(".chance .label")).to_contain_text("chance = ")


def test_scrolling_follows_the_current_node_on_a_phone(page, server_url):
    page.set_viewport_size({"width": 360, "height": 900})
    page.goto(f"{server_url}/tree?game=tictactoe&algorithm=minimax")
    for step_index in ("2", "150"):
        page.get_by_role("slider", name="Step").fill(step_index)
        expect(page.locator(".current .shape")).to_be_in_viewport(ratio=0.99)
    page.get_by_label("Zoom").select_option("50%")
    expect(page.locator(".current .shape")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("parameters", "expected_message"),
    [
        ({"game": "kuhn"}, "hides information"),
        ({"game": "2048"}, "chance moves next"),
        ({"game": "game.py"}, "cannot name a file"),
        ({"game": "nim", "options": "heap=1000"}, "heap must be"),
        ({"position": "0,3,1,4,2"}, "the game is over"),
        ({"position": "<b>"}, "&lt;b&gt;"),
        ({"depth": "two"}, "depth must be an integer"),
        ({"depth": "21"}, "depth must be"),
        ({"algorithm": "mcts"}, "unknown algorithm"),
        ({"algorithm": "minimax", "depth": "9"}, f"more than {MAX_SCREEN_NODES:,} nodes"),
    ],
)
def test_invalid_request_is_refused_with_the_form(server_url, parameters, expected_message):
    response = httpx2.get(f"{server_url}/tree", params=parameters, timeout=60, trust_env=False)
    assert response.status_code == 400
    assert expected_message in response.text.partition('role="alert"')[2]
    assert "<form" in response.text
    assert "<b>" not in response.text
