"""The built-in controllers. Each one runs in every world."""

from controllers.action_rules.design import ActionRules
from controllers.cyclic.design import Cyclic
from controllers.elman.design import Elman
from controllers.network.design import Network
from controllers.perceptron.design import Perceptron
from controllers.programmed import stand_ins
from controllers.programmed.ladder import Hunter, Veteran
from controllers.programmed.scripted import Drifter, Idle, Scripted
from controllers.steering.design import Steering
from gridvision import Design

DESIGNS: dict[str, type[Design]] = {
    "action-rules": ActionRules,
    "cyclic": Cyclic,
    "elman": Elman,
    "network": Network,
    "perceptron": Perceptron,
    "steering": Steering,
    "scripted": Scripted,
    "hunter": Hunter,
    "veteran": Veteran,
    "explorer": stand_ins.Explorer,
    "camper": stand_ins.Camper,
    "kiter": stand_ins.Kiter,
    "rusher": stand_ins.Rusher,
    "hider": stand_ins.Hider,
    "players": stand_ins.Players,
    "idle": Idle,
    "drifter": Drifter,
}

__all__ = ["DESIGNS"]
