# In a package of its own, so that Playwright has stopped before any Trio test starts.
from tests.browser.conftest import browser, visit

__all__ = ["browser", "visit"]
