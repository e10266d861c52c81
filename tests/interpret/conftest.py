import pytest


@pytest.fixture
def box():
    """Reading bytes needs no project and no home, so these tests skip the cost of making them."""
