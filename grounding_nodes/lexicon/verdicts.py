"""Decides in which groups each word is grounded, and says why or why not."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grounding_nodes.lexicon import rivals
from grounding_nodes.lexicon.arrays import Floats, Mask
from grounding_nodes.lexicon.individuals import Individuals, Standing
from grounding_nodes.lexicon.meaning import Meaning
from grounding_nodes.lexicon.randomization import discovery_level
from grounding_nodes.lexicon.rivals import Dependence
from grounding_nodes.lexicon.sample import Sample
from grounding_nodes.lexicon.significance import LEAST_STRENGTH, GroupTest
from grounding_nodes.lexicon.table import LEAST_USES, Row, times

FALSE_DISCOVERY_RATE = 0.01

_LAXEST_LEVEL = 1e-3  # words that always come together share one stroke of luck, yet count as many
_GENERAL = 1.5  # how much more information a group needs to beat one that would generalise
_LESSON_SHARE = 0.6  # a burst of idle talk does not start and stop this exactly with the pointing
_LOOSE_SHARE = 0.4
_SPELL_LENGTH = 4  # episodes for each use
_DRIFT = "heard in too few separate spells to rule out drift"


class Verdict(NamedTuple):
    reason: str
    grounded: bool = False
    usable: bool = False
    """Whether the meaning tells objects apart, even if it cannot yet be credited to the group."""


class Verdicts:
    """The table's rows and the usable meanings, for the words of a sample."""

    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self.tests = [GroupTest(sample, readings) for readings in sample.groups]
        single = sample.single
        self._level = _level([(test.p_value * test.looks)[single] for test in self.tests])
        self._usable_level = _level([(test.p_shuffled * test.looks)[single] for test in self.tests])
        self._found: defaultdict[int, dict[str, tuple[Dependence, Verdict]]] = defaultdict(dict)
        self._companions: set[tuple[int, str]] = set()
        self._judge({test: self._dependent(test, single) for test in self.tests})
        self._strike_companions()
        self._judge({test: self._names(test) for test in self.tests})

    def rows(self) -> dict[str, tuple[Row, ...]]:
        rows = {}
        for index, word in enumerate(self._sample.words):
            if " " not in word and self.tests:
                rows[word] = tuple(self._row(index, test) for test in self.tests)
            elif grounded := [d for d, v in self._found.get(index, {}).values() if v.grounded]:
                rows[word] = tuple(self._row(index, dependence.test) for dependence in grounded)
        return rows

    def meanings(self) -> dict[str, tuple[Meaning, ...]]:
        """Each word's usable meanings, the strongest first. Those that are grounded, if any are."""
        meanings = {}
        for index, found in self._found.items():
            word = self._sample.words[index]
            grounded = tuple(d.meaning for d, verdict in found.values() if verdict.grounded)
            usable = tuple(d.meaning for d, verdict in found.values() if verdict.usable)
            if grounded or (usable and " " not in word):
                meanings[word] = grounded or usable
        return meanings

    @cached_property
    def _individuals(self) -> Individuals | None:
        return Individuals.find(self._sample)

    def _dependent(self, test: GroupTest, among: Mask) -> list[int]:
        significant = test.p_shuffled * test.looks <= self._usable_level
        return np.flatnonzero(among & significant & (test.strength >= LEAST_STRENGTH)).tolist()

    def _judge(self, dependent: Mapping[GroupTest, list[int]]) -> None:
        by_word: defaultdict[int, list[Dependence]] = defaultdict(list)
        for test, words in dependent.items():
            for dependence in rivals.dependences(test, words):
                by_word[dependence.word].append(dependence)
        for word, dependences in by_word.items():
            self._judge_word(word, dependences)

    def _judge_word(self, word: int, dependences: list[Dependence]) -> None:
        """Take the groups from the strongest down, testing each given those before it."""
        merits = {dependence.group: dependence.merit for dependence in dependences}
        standing = self._individuals.standing(word, merits) if self._individuals else None
        general = (*standing.proven, *standing.plausible) if standing else ()
        dependences.sort(key=lambda d: -merits[d.group] * (_GENERAL if d.group in general else 1))
        stronger: list[Dependence] = []
        for dependence in dependences:
            verdict = self._few_objects(dependence.group, standing) or self._verdict(dependence)
            if self._is_idle_talk(dependence):
                verdict = Verdict(_DRIFT)
            if not stronger or rivals.survives_groups(
                self._sample, dependence, stronger, self._level
            ):
                stronger.append(dependence)
            elif not (standing and standing.is_tied(dependence.group)):
                verdict = Verdict(f"explained by {_listed([d.group for d in stronger], 'and')}")
            self._found[word][dependence.group] = dependence, verdict

    def _few_objects(self, group: str, standing: Standing | None) -> Verdict | None:
        if not standing or group not in standing.lasting or group in standing.proven:
            return None
        objects = "one object" if standing.objects == 1 else f"{standing.objects} objects"
        if group not in standing.plausible:
            return Verdict(f"heard of {objects} that {group} does not set apart", usable=True)
        if standing.is_tied(group):
            groups = _listed(standing.plausible, "or")
            return Verdict(f"heard of only {objects}: it could be {groups}", usable=True)
        return None

    def _verdict(self, dependence: Dependence) -> Verdict:
        if self._may_be_drift(dependence) and not self._is_lesson(dependence):
            return Verdict(_DRIFT, usable=True)
        told = min(max(dependence.share, 0.01), 1.0)
        return Verdict(f"{dependence.group} tells {told:.0%} of when it is used", True, True)

    def _may_be_drift(self, dependence: Dependence) -> bool:
        test, word = dependence.test, dependence.word
        return bool(test.p_value[word] * test.looks[word] > self._level)

    def _is_idle_talk(self, dependence: Dependence) -> bool:
        """One spell may be a lesson just given. Several that agree only loosely are not."""
        if not (self._may_be_drift(dependence) and dependence.share < _LOOSE_SHARE):
            return False
        episodes = self._sample.episodes_with(dependence.word)
        return bool(np.ptp(episodes) >= _SPELL_LENGTH * len(episodes))

    def _is_lesson(self, dependence: Dependence) -> bool:
        """Whether the word came and went with the pointing, while the scene stayed the same."""
        if dependence.share < _LESSON_SHARE:
            return False
        sample = self._sample
        [readings] = [group for group in sample.groups if group.name == dependence.group]
        heard = np.isin(sample.episode_of[readings.rows], sample.episodes_with(dependence.word))
        bystanders = readings.points[heard & (sample.attention[readings.rows] == 0)][:2_000]
        enough = len(bystanders) >= min(sample.uses[dependence.word] / 2, 1_000)
        return enough and dependence.meaning.utter(bystanders).mean() < 0.5

    def _strike_companions(self) -> None:
        for test in self.tests:
            group = test.attended.group
            usable = [
                found[group][0]
                for found in self._found.values()
                if group in found and found[group][1].usable
            ]
            shares = {dependence.word: dependence.share for dependence in usable}
            for dependence in usable:
                least = 1.1 * shares[dependence.word]
                stronger = [word for word, share in shares.items() if share > least]
                if (rival := rivals.explaining_word(dependence, stronger)) is not None:
                    self._companions.add((dependence.word, group))
                    reason = f"explained by the word {self._sample.words[rival]!r}"
                    self._found[dependence.word][group] = dependence, Verdict(reason)

    def _names(self, test: GroupTest) -> list[int]:
        """The pairs whose words both bear on the group, and that add to each of them."""
        index = {word: index for index, word in enumerate(self._sample.words)}
        names = []
        for pair in self._dependent(test, ~self._sample.single):
            parts = [index[word] for word in self._sample.words[pair].split(" ")]
            trial, place = test.trials[pair]
            chance = trial.shuffled.mean[place] * len(test.attended.episodes)
            if all(
                self._bears_on(part, test.attended.group)
                and rivals.adds_to(trial.density, pair, part, chance)
                for part in parts
            ):
                names.append(pair)
        return names

    def _bears_on(self, word: int, group: str) -> bool:
        found = self._found.get(word, {})
        return (word, group) in self._companions or (group in found and found[group][1].grounded)

    def _row(self, index: int, test: GroupTest) -> Row:
        word, group = self._sample.words[index], test.attended.group
        alpha, beta = 0.0, float(test.attended.rates[index])
        if found := self._found.get(index, {}).get(group):
            dependence, verdict = found
            alpha, beta = dependence.meaning.alpha, dependence.meaning.beta
        else:
            verdict = Verdict(self._why_not(index, test))
        count = self._sample.snapshot.counts.get(word, int(self._sample.uses[index]))
        information, p_value = float(test.information[index]), float(test.p_value[index])
        return Row(
            word, group, count, information, p_value, verdict.grounded, alpha, beta, verdict.reason
        )

    def _why_not(self, word: int, test: GroupTest) -> str:
        uses = int(test.attended.uses[word])
        if uses < LEAST_USES:
            return f"heard {times(uses)} with {test.attended.group} sensed"
        if uses == len(test.attended.episodes):
            return "heard in every utterance"
        pointed = test.attended.pointed
        if uses == pointed.sum() == test.attended.heard[word][:, pointed].nnz:
            return "heard with every pointing, and never without"
        if not test.attended.points.any():
            return f"{test.attended.group} never varies"
        if test.p_shuffled[word] * test.looks[word] <= self._usable_level:
            return f"depends on {test.attended.group} too weakly to be about it"
        return f"heard {times(uses)}, and no more tied to {test.attended.group} than by chance"


def _level(p_values: list[Floats]) -> float:
    return min(discovery_level(np.ravel(p_values), FALSE_DISCOVERY_RATE), _LAXEST_LEVEL)


def _listed(names: Iterable[str], conjunction: str) -> str:
    *first, last = names
    return f"{', '.join(first)} {conjunction} {last}" if first else last
