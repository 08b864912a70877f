import pytest
from harness import assay

SKIPPED = 77  # CTest's SKIP_RETURN_CODE


@pytest.fixture(scope="session", autouse=True)
def gpu():
    if "no GPU" in assay("targets", "native").stdout:
        pytest.exit("no GPU", returncode=SKIPPED)


def pytest_sessionfinish(session, exitstatus):
    """A file that skips itself whole, for lack of a framework, leaves no test to collect."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and reporter.stats.get("skipped"):
        session.exitstatus = SKIPPED
