import pytest


@pytest.fixture
def view(wrangled):
    """The sample that the Transformer would show."""
    return lambda data, *steps: wrangled(data, *steps).state().end.view
