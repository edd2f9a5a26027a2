"""The example game's page, in real Chromium."""

from playwright.sync_api import expect

from tests.serving import Server


def test_the_home_page_leads_to_a_whole_game_that_outlasts_a_reload(visit, with_outbid, tmp_path):
    env = {"GAMEHALL_OUTBID_PORT": "0", "GAMEHALL_OUTBID_SECONDS": "300"}
    with Server(tmp_path, "outbid", env=env, command=[with_outbid / "gamehall"]) as server:
        page = visit(server.url(), phone=True)
        page.get_by_role("link", name="Play the computer").tap()
        for card in range(1, 8):
            page.get_by_role("button", name=str(card), exact=True).tap()
            expect(page.get_by_role("listitem")).to_have_count(card)
            if card == 3:
                page.reload()
        page.get_by_role("link", name="Play again").tap()
        expect(page.get_by_text("You have 0, and they have 0.")).to_be_visible()
        page.close()
