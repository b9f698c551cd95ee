"""Genes as named fields that a person can read and edit, for each built-in controller that evolves."""

from controllers.notation.base import Notation
from controllers.notation.networks import ElmanNotation, PerceptronNotation
from controllers.notation.programs import ProgramNotation
from controllers.notation.rules import RuleNotation

NOTATIONS: dict[str, type[Notation]] = {
    "action-rules": RuleNotation,
    "cyclic": ProgramNotation,
    "elman": ElmanNotation,
    "perceptron": PerceptronNotation,
}
