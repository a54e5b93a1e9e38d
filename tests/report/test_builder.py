import arena
from arena.report import builder


def test_content_is_reduced_to_fit_the_size_limit(results, monkeypatch):
    limit = results.report().stat().st_size * 9 // 10
    monkeypatch.setattr(builder, "MAX_PAGE_BYTES", limit)
    assert results.report().stat().st_size <= limit


def test_replays_are_included_when_the_solver_fails(results, monkeypatch):
    def raise_game_error(*_):
        raise arena.GameError("the solver failed")

    monkeypatch.setattr(builder, "judge_moves", raise_game_error)
    text = results.report().read_text()
    assert "the solver failed" in text
    assert 'id="viewer"' in text
