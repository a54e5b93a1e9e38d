import pytest

import arena
from arena.report.html import render_page
from arena.report.replays import compress_replay


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 390, "height": 800}, offline=True) as context:
        yield context.new_page()


def test_page_works_offline_on_a_narrow_screen_and_escapes_markup(results, markup_name, page):
    from playwright.sync_api import expect

    error_events = []
    for event in ("dialog", "pageerror", "requestfailed"):
        page.on(event, lambda payload: error_events.append(payload))
    page.goto(results.report().as_uri())
    assert markup_name[:36] in page.inner_text("#game-1 table")
    assert "<script>alert(2)</script>" in page.text_content("#forfeits pre")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    (replay,) = results.replays([0])
    page.locator(".board").scroll_into_view_if_needed()
    expect(page.locator(".viewer-caption")).to_have_text("Start")
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.locator(".viewer-caption")).to_have_text(replay.format_caption(1))
    page.keyboard.press("End")
    assert page.get_attribute(".board svg", "aria-label").split() == replay.game.board(replay.states[-1])
    page.select_option(
        "#replay-select", str(results.games.query("game == 'domineering:size=3'")["game_id"].iloc[0])
    )
    expect(page.locator(".board pre")).to_have_text(". . .\n. . .\n. . .")
    assert not error_events


def test_viewer_draws_shapes_and_trails(page):
    game = arena.make_game("pursuit:map=open,move_limit=4").interpreted()
    results = arena.run(game, {"a": "random", "b": "random"}, rounds=1, workers=1)
    page.goto(results.report().absolute().as_uri())
    page.locator(".board svg").scroll_into_view_if_needed()
    page.keyboard.press("End")
    (replay,) = results.replays([0])
    left, _, _, top = replay.game.draw_shapes(replay.states[0]).bounds
    trail = page.locator(".board polyline").first.get_attribute("points").replace(",", " ").split()
    chasers = [state.chaser for state in replay.states]
    expected = [value for body in chasers for value in (body.x / 1000 - left, top - body.y / 1000)]
    assert list(map(float, trail)) == pytest.approx(expected)
    assert page.locator(".board polygon").count() == 3


@pytest.fixture
def viewer_page(page, tmp_path, create_replay, markup_name):
    """A page with one game of tic-tac-toe, in which ply 1 is a mistake."""
    values = [2, None, 8, float("nan"), 999_999]
    moves = [(ply % 2, action, values[ply], markup_name) for ply, action in enumerate([0, 3, 1, 4, 2])]
    replays = [compress_replay(create_replay("tictactoe", moves), {1: "4"})]
    path = tmp_path / "page.html"
    head, _, tail = render_page("base.html", title="Test").partition("</main>")
    path.write_text(head + render_page("viewer.html", replays=replays) + tail, encoding="utf-8")
    page.goto(path.as_uri())
    page.wait_for_selector(".board svg")
    return page


def list_marked_cells(page, kind):
    cells = page.locator(f".cell:has(.mark-{kind})").all()
    return [(int(cell.get_attribute("data-row")), int(cell.get_attribute("data-column"))) for cell in cells]


def test_viewer_marks_the_last_move_and_the_better_move(viewer_page):
    viewer_page.click(".move-list .mistake")
    assert viewer_page.inner_text(".viewer-mistake") == "A mistake: 4 was better."
    assert list_marked_cells(viewer_page, "last") == [(1, 0)]
    assert list_marked_cells(viewer_page, "hinted") == [(1, 1)]
    assert "<img src=x" in viewer_page.inner_text(".viewer-caption")
    viewer_page.keyboard.press("ArrowRight")
    assert viewer_page.text_content(".move-list :focus") == "2. 1"
    assert list_marked_cells(viewer_page, "hinted") == []


def test_autoplay_stops_at_the_end_and_a_win_does_not_flatten_the_graph(viewer_page):
    viewer_page.get_by_label("Speed").select_option("32")
    viewer_page.get_by_role("button", name="Play").click()
    viewer_page.get_by_text("; drawn").wait_for()
    assert viewer_page.inner_text(".autoplay") == "Play"
    assert viewer_page.get_attribute(".graph .cursor", "transform") == "translate(1)"
    points = viewer_page.locator(".graph polyline").get_attribute("points").split()
    small, large, win = (float(point.split(",")[1]) for point in points)
    assert win == 0
    assert 0.1 < large < small - 0.1 < 0.4


def test_board_cells_are_selected_by_pointer_and_keyboard(viewer_page):
    viewer_page.evaluate(
        """async () => {
            const { createBoard } = await import("board.js");
            const container = document.body.appendChild(document.createElement("div"));
            window.selections = [];
            const position = { rows: ["ab", "cd"], lastMove: [] };
            const style = { tiles: {}, rowOffset: 0, background: "white" };
            const show = (selected) => board.show(position, { legal: [[0, 1]], selected });
            const onSelect = (cell) => selections.push(cell) && show([cell]);
            const board = createBoard(container, style, { onSelect });
            show([]);
        }"""
    )
    viewer_page.get_by_role("gridcell", name="Row 1, column 2: b, legal").click()
    for key in ("ArrowDown", "ArrowDown", "ArrowLeft", "Enter"):
        viewer_page.keyboard.press(key)
    assert viewer_page.evaluate("selections") == [[0, 1], [1, 0]]
    assert viewer_page.get_attribute(".cell:focus", "aria-label") == "Row 2, column 1: c, selected"
    assert viewer_page.inner_text(".viewer-caption") == "Start"
