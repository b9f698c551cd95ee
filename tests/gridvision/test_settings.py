from typing import Literal

import pytest
from pydantic import Field, create_model

from gridvision import GridvisionError, setting
from gridvision.settings import Settings


class Oven(Settings):
    trays: int = setting(2, "How many trays.", 1, 5000)
    heat: float = setting(0.5, "The share of full heat.", 0, 1)
    fan: bool = setting(False, "Whether the fan turns.")
    mode: Literal["top-heat", "grill"] = setting("grill", "What is switched on.")


def test_harmless_spellings_give_the_same_settings():
    assert (
        Oven(trays=3.0, heat=1, mode=" Top_Heat ").model_dump() == Oven(trays=3, heat=1.0, mode="top-heat").model_dump()
    )


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"trays": 0}, "oven.trays: must be a whole number from 1 to 5,000, but is 0."),
        ({"trays": 2.5}, "oven.trays: must be a whole number from 1 to 5,000, but is 2.5."),
        ({"trays": True}, "oven.trays: must be a whole number from 1 to 5,000, but is true."),
        ({"heat": float("nan")}, "oven.heat: must be a number from 0 to 1, but is nan."),
        ({"fan": "maybe"}, "oven.fan: must be true or false, but is 'maybe'."),
        ({"mode": "steam"}, "oven.mode: must be one of top-heat, grill, but is 'steam'."),
        ({"trays": 0, "haet": 1}, "oven.haet: is not a setting here. Did you mean heat?"),
        ({"self": 1}, "oven.self: is not a setting here. Choose from: trays, heat, fan, mode."),
        ([1], "oven: must be a table of settings, but is [1]."),
    ],
)
def test_a_bad_setting_is_refused_with_its_key_and_its_range(table, message):
    with pytest.raises(GridvisionError) as refusal:
        Oven.read(table, "oven")
    assert str(refusal.value) == message


def test_a_long_value_is_cut_short_in_the_message():
    with pytest.raises(GridvisionError) as refusal:
        Oven(trays="x" * 10_000)
    assert len(str(refusal.value)) < 200


def test_settings_cannot_be_changed():
    with pytest.raises(ValueError, match="frozen"):
        Oven().trays = 3


@pytest.mark.parametrize(
    ("kind", "field", "value", "words"),
    [
        (int, setting(3, "x", low=1), 0, "a whole number of 1 or more"),
        (float, setting(0.5, "x", high=1), 2, "a number of 1 or less"),
        (int | None, setting(None, "x", 1, 9), 0, "a whole number from 1 to 9"),
        (float, Field(0.5, gt=0, lt=1), 1, "a number above 0 and below 1"),
    ],
)
def test_a_refusal_names_whichever_bounds_there_are(kind, field, value, words):
    with pytest.raises(GridvisionError, match=f"size: must be {words}, but is {value}"):
        create_model("Own", __base__=Settings, size=(kind, field))(size=value)
