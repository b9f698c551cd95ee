import pytest

from gridvision.maps.level_files import read_level
from tests.levels import save


@pytest.fixture
def read(tmp_path):
    return lambda content, part="", name="level": read_level(save(tmp_path / name, content), part)
