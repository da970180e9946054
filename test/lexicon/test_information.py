"""The fast paths against slow, plainly right ones."""

import numpy as np
import pytest

from grounding_nodes.lexicon.contrast import Contrast
from grounding_nodes.lexicon.density import Attended, Density
from grounding_nodes.lexicon.kernels import Kernels
from grounding_nodes.lexicon.randomization import (
    Null,
    block_length,
    discovery_level,
    null_information,
    reordering,
)
from grounding_nodes.lexicon.sample import Sample
from test.lexicon.worlds import FILLERS, alone, evidence_of


def density_of(episodes):
    sample = Sample(evidence_of(episodes).snapshot())
    return sample, Density(Attended(sample, sample.groups[0]))


def direct_information(points, heard, bandwidth):
    """I(W; x) by the book: Gaussian kernel densities with and without the word, at every point."""
    kernel = np.exp(-np.square(points[:, None] - points).sum(axis=2) / (2 * bandwidth**2))
    everywhere = kernel.mean(axis=1)
    total = 0.0
    for outcome in (heard, ~heard):
        given = kernel[:, outcome].mean(axis=1) + 1e-300
        total += outcome.mean() * np.mean(given / everywhere * np.log(given / everywhere))
    return total


@pytest.mark.parametrize("width", [1, 2, 3])
@pytest.mark.parametrize("steepness", [1, 5])
def test_information_agrees_with_a_direct_kernel_estimate(width, steepness):
    rng = np.random.default_rng(width)
    values = rng.normal(size=(800, width)) * [1, 50, 0.01][:width]
    heard = rng.random(800) < 0.8 / (1 + np.exp(-steepness * (values[:, 0] - 0.5)))
    sample, density = density_of(
        alone(["big"] * int(h), g=x) for x, h in zip(values, heard, strict=True)
    )
    fast = density.information(sample.heard)[sample.words.index("big")]
    points = (values - values.mean(axis=0)) / values.std(axis=0)
    slow = direct_information(points, heard, density.view.kernels.bandwidths[0])
    assert fast == pytest.approx(slow, rel=0.08)


def test_the_fitted_tail_agrees_with_many_permutations():
    rng = np.random.default_rng(0)
    sample, density = density_of(
        alone(rng.choice(FILLERS[:12], 2), g=rng.random(2)) for _ in range(300)
    )
    many = null_information(density, sample.heard, 1, draws=20_000)
    fitted = Null(null_information(density, sample.heard, 1))
    for level in (0.05, 0.001):
        p_values = fitted.p_value(np.quantile(many, 1 - level, axis=0))
        assert level / 2 < np.median(p_values) < 2 * level


@pytest.mark.parametrize("block", [1, 4, 64])
@pytest.mark.parametrize("episodes", [1, 2, 7, 500])
def test_a_reordering_is_a_permutation(episodes, block):
    order = reordering(episodes, block, np.random.default_rng(0))
    assert sorted(order) == list(range(episodes))


def test_blocks_are_only_as_long_as_the_drift():
    rng = np.random.default_rng(0)
    assert block_length(rng.random((2_000, 10))) == 1
    assert block_length(np.tile(np.eye(3), (200, 1))) == 1
    assert block_length(rng.random((100, 10)).repeat(20, axis=0)) >= 40


def test_discoveries_follow_benjamini_and_hochberg():
    p_values = np.array([0.001, 0.025, 0.028, 0.2, 0.9])
    assert (p_values <= discovery_level(p_values, 0.05)).tolist() == [True] * 3 + [False] * 2


@pytest.mark.parametrize("objects", [1, 2, 6])
def test_the_listeners_features_agree_with_a_loop_over_groups(objects):
    rng = np.random.default_rng(0)
    kernels = [Kernels.alike(rng.normal(size=(4, axes)).astype("f"), 0.9) for axes in (3, 1)]
    groups = [rng.normal(size=(objects, axes)).astype("f") for axes in (3, 1)]
    contrast = Contrast.of(kernels)
    features = contrast(np.hstack(groups)[None])[0]
    for index, (own, points) in enumerate(zip(kernels, groups, strict=True)):
        gaps = np.sqrt(np.square(points[:, None] - points).mean(axis=2)) + 9 * np.eye(objects)
        relative = points - points.mean(axis=0)
        expected = [
            points / 2,
            relative / 2,
            np.exp(3 * (points - points.max(axis=0))),
            np.exp(3 * (points.min(axis=0) - points)),
            np.exp(-np.square(points[:, None] - own.centres).sum(axis=2) / (2 * 0.9**2)),
            gaps.min(axis=1).clip(max=2),
            np.sqrt(np.square(relative).mean(axis=1)),
        ]
        actual = features[:, contrast.feature_groups == index]
        np.testing.assert_allclose(actual, np.column_stack(expected), atol=1e-3)
