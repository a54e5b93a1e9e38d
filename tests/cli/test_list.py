def test_list_shows_options_and_weights(run_cli):
    text = run_cli("list").stdout
    assert all(word in text for word in ("heap=15", "alphabeta", "ties=random", "open_lines=1"))
    assert all(word in text for word in ("nim_sum=0", "chaser_acceleration=0.5 change"))
    assert all(word in text.partition("  program: ")[2] for word in ("command", "build", "keep_state=false"))
