import numpy as np
import pytest

from gridvision import GridvisionError
from scenarios.storage.archives import load_archive, save_archive

DATA = {"name": "é", "state": 2**127 + 1, "mean": 0.1 + 0.2, "parts": [None, {"genes": np.arange(3, dtype=np.int32)}]}


def test_nested_data_comes_back_exactly(tmp_path):
    save_archive(tmp_path / "a.npz", DATA)
    assert repr(load_archive(tmp_path / "a.npz")) == repr(DATA)


def test_damage_anywhere_is_noticed_or_harmless(tmp_path):
    path = tmp_path / "a.npz"
    save_archive(path, DATA)
    whole = path.read_bytes()
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] if at % 9 else whole[:at])
        try:
            assert repr(load_archive(path)) == repr(DATA)
        except GridvisionError as error:
            assert str(error).startswith(f"{path}: ")


def test_pickled_objects_are_never_loaded(tmp_path):
    np.savez(tmp_path / "a.npz", index=np.array([{"some": "object"}]))
    with pytest.raises(GridvisionError, match="is damaged"):
        load_archive(tmp_path / "a.npz")
