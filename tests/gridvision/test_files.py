import gzip
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridvision import GridvisionError
from gridvision.atomic_writes import replacing
from gridvision.files import MAX_BYTES, decode, locate, read_text, write_text

TEXT = 'name = "café"\n[world]\n'
SAVED_AS = {
    "UTF-8": TEXT.encode(),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "UTF-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first": f"\ufeff{TEXT}".encode("utf-16-be"),
    "Latin-1": TEXT.encode("latin-1"),
    "gzip": gzip.compress(TEXT.encode(), mtime=0),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_text_is_the_same_however_it_was_saved(tmp_path, way):
    (tmp_path / "file").write_bytes(SAVED_AS[way])
    assert read_text(tmp_path / "file") == TEXT


@pytest.mark.parametrize(
    ("data", "assumed"),
    [
        ("café\r".encode("latin-1"), ["MacRoman"]),
        ("карта\n".encode("cp1251"), ["Windows-1252"]),
        ("地図\n".encode("shift-jis"), ["Windows-1252"]),
        ("地図\n".encode("utf-16"), []),
        ("한글\n".encode(), []),
    ],
)
def test_one_notice_names_the_encoding_assumed_for_what_is_not_unicode(tmp_path, caplog, data, assumed):
    (tmp_path / "file").write_bytes(data)
    assert read_text(tmp_path / "file") == read_text(tmp_path / "file")
    assert [record.args[1] for record in caplog.records] == assumed


def test_a_file_that_was_named_on_windows_is_found(tmp_path):
    write_text(tmp_path / "maps" / "a.txt", "")
    assert locate("maps\\a.txt", tmp_path) == tmp_path / "maps" / "a.txt"


@given(st.sampled_from([b"", b"\xff\xfe", b"\x1f\x8b", b"\xed\xa0"]), st.binary(max_size=30))
def test_any_bytes_give_clean_text_or_our_own_error(start, rest):
    try:
        text = decode(start + rest, "file")
    except GridvisionError as error:
        assert str(error).startswith("file: ")
    else:
        assert not {*b"\0\r"} & {*text.encode()}


@pytest.mark.parametrize(
    ("data", "message"), [(b"\x89PNG\0\0", "is not a text file"), (SAVED_AS["gzip"][:-9], "is a damaged gzip file")]
)
def test_what_is_not_text_is_refused_by_name(data, message):
    with pytest.raises(GridvisionError, match=f"level.map: {message}"):
        decode(data, "level.map")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_over_the_limit_is_refused_zipped_or_not(tmp_path, pack):
    (tmp_path / "big").write_bytes(pack(b"." * (MAX_BYTES + 1)))
    with pytest.raises(GridvisionError, match="over the limit of 16 MB"):
        read_text(tmp_path / "big")


@pytest.mark.parametrize("name", ["missing", ".", "nul\0"])
def test_what_cannot_be_opened_is_refused(tmp_path, name):
    with pytest.raises(GridvisionError, match="cannot be read"):
        read_text(tmp_path / name)


def test_text_is_written_as_utf8_with_plain_newlines_into_a_new_folder(tmp_path):
    write_text(tmp_path / "new" / "file", TEXT)
    assert [path.read_bytes() for path in (tmp_path / "new").iterdir()] == [TEXT.encode()]


@pytest.mark.parametrize(
    ("failure", "raised"), [(OSError(28, "No space left"), GridvisionError), (KeyboardInterrupt(), KeyboardInterrupt)]
)
def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path, failure, raised):
    write_text(tmp_path / "file", "old")
    with pytest.raises(raised), replacing(tmp_path / "file") as draft:
        draft.write_bytes(b"half of the n")
        raise failure
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_place_that_cannot_be_written_is_refused_by_name(tmp_path):
    write_text(tmp_path / "file", "")
    with pytest.raises(GridvisionError, match="inside: cannot be written"):
        write_text(tmp_path / "file" / "inside", "")


def test_a_file_that_windows_holds_for_a_reader_is_replaced_once_it_is_free(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError(), PermissionError()]

    def when_free(draft, path):
        if refusals:
            raise refusals.pop()
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", when_free)
    write_text(tmp_path / "log.csv", "new")
    assert read_text(tmp_path / "log.csv") == "new"
