"""A fitness of your own. Each fact is an array, with a value for each episode."""

import numpy as np


def thrift(facts):
    """Kills count for more when few shots miss."""
    accuracy = facts["kills"] / np.maximum(facts["shots"], 1)
    return facts["kills"] * (1 + 4 * accuracy)
