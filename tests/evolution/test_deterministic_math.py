import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from evolution import deterministic_math


def test_log_is_within_a_bit_of_numpys():
    rng = np.random.default_rng(0)
    values = np.concatenate([rng.random(50_000) * 2, np.exp(rng.uniform(-740, 709, 50_000)), [1.0, 0.5, 5e-324]])
    np.testing.assert_array_max_ulp(deterministic_math.log(values), np.log(values), 1)


def test_exp_is_within_a_bit_of_numpys():
    rng = np.random.default_rng(0)
    values = np.concatenate([rng.uniform(-2, 2, 50_000), rng.uniform(-745, 709, 50_000), [0.0, -1e9, -np.inf]])
    np.testing.assert_array_max_ulp(deterministic_math.exp(values), np.exp(values), 1)


def test_one_number_will_do():
    assert deterministic_math.log(deterministic_math.exp(2)) == pytest.approx(2)


def test_laplace_and_uniform_make_what_numpy_makes_of_the_same_draws():
    ours, numpys = np.random.default_rng(0), np.random.default_rng(0)
    np.testing.assert_array_max_ulp(deterministic_math.laplace_of(ours.random(50_000)), numpys.laplace(size=50_000), 1)
    np.testing.assert_allclose(deterministic_math.uniform(ours, -0.3, 7, 100), numpys.uniform(-0.3, 7, 100), atol=1e-15)
    assert np.isfinite(deterministic_math.laplace_of(np.array([0.0, 0.5]))).all()


def test_normal_draws_have_the_normal_quantiles_and_are_independent():
    draws = deterministic_math.normal(np.random.default_rng(0), (2, 100_000))
    np.testing.assert_allclose(np.quantile(draws, [0.0228, 0.1587, 0.5, 0.8413, 0.9772]), [-2, -1, 0, 1, 2], atol=0.02)
    assert abs(np.corrcoef(draws)[0, 1]) < 0.01


@pytest.mark.parametrize("shape", [0, 1, (), (3, 5)])
def test_normal_draws_have_the_shape_asked_for(shape):
    assert deterministic_math.normal(np.random.default_rng(0), shape).shape == np.empty(shape).shape


BREEDING = """
import hashlib, numpy as np
from evolution import deterministic_math
from evolution.algorithms import operators
from gridvision import Genome

rng, genome = np.random.default_rng(1), Genome("reals", 5000, -0.3, 0.7)
ones, others = operators.random_genomes(genome, 40, rng).reshape(2, 20, -1)
made = [operators.cross_and_mutate_reals(ones, others, burst, rate=0.9, rng=rng) for burst in (False, True)]
made += [operators.usual_mutation(genome, rng, 0.9)(row)[0] for row in ones]
made += [deterministic_math.exp(deterministic_math.normal(rng, 100_000))]
print(hashlib.sha256(b"".join(each.tobytes() for each in made)).hexdigest())
"""


def test_breeding_gives_the_same_bits_on_a_processor_without_avx2_or_fma(capsys):
    older = {
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4",
        "NPY_DISABLE_CPU_FEATURES": " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", ())),
        "PYTHONPATH": str(Path(deterministic_math.__file__).parents[1]),
    }
    exec(BREEDING, {})
    there = subprocess.check_output([sys.executable, "-c", BREEDING], env=os.environ | older, encoding="utf-8")
    assert there == capsys.readouterr().out
