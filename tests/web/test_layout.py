def test_skip_link_moves_focus_to_the_content(start_server, page):
    page.goto(f"{start_server()}/missing")
    assert page.locator("nav a").all_inner_texts() == ["Play", "Search tree"]
    page.keyboard.press("Tab")
    assert page.locator(".skip-link").bounding_box()["width"] > 50
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "main"
