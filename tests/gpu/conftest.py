import pytest
from harness import assay

SKIPPED = 77  # CTest's SKIP_RETURN_CODE


@pytest.fixture(scope="session", autouse=True)
def gpu():
    if "no GPU" in assay("targets", "native").stdout:
        pytest.exit("no GPU", returncode=SKIPPED)
