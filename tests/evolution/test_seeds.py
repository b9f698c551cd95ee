import numpy as np

from evolution.seeds import Stream, episode_seeds


def test_a_seed_depends_only_on_the_birth_number_and_the_trial():
    assert np.array_equal(episode_seeds(7, (2, 0), 0, 10, 5)[4:6, :3], episode_seeds(7, (2, 0), 4, 2, 3))


def test_no_two_runs_streams_species_individuals_or_trials_share_a_seed():
    paths = [(stream, species) for stream in Stream for species in (0, 1)]
    seeds = np.array([episode_seeds(run, path, 0, 200, 5) for run in (0, 1, 2**63 - 1) for path in paths])
    assert len(np.unique(seeds)) == seeds.size
    assert seeds.max() < 2**63
