"""Have an LLM pick among a word's candidates and add missing ones (Li, Korhonen and Vulić 2023).

Its answer moves the ranker's log-odds. By how much is learnt from seed words, which it is asked
about as if they were new, so that a poor model does little harm.
"""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import regex
from pydantic import BaseModel, ConfigDict, Field
from rapidfuzz import fuzz, process
from scipy.special import expit, logit

from crossgloss.core.arrays import Doubles, Floats
from crossgloss.core.logistic import fit_logistic
from crossgloss.core.progress import Progress, batches
from crossgloss.dictionary.entry import Candidate, Entry, by_source
from crossgloss.dictionary.morphology.lemma_text import bare
from crossgloss.dictionary.pipeline import Translator, rank_candidates
from crossgloss.models.llm import LOG_ODDS, Llm
from crossgloss.text.languages import language_name
from crossgloss.text.words import compose, fold
from crossgloss.vectors.vectors import unit_length

EVIDENCE = "llm"
Ranked = tuple[Entry, Floats]

_TASK = (
    "You help to write a dictionary from {0} to {1}. List the right {1} translations of the "
    "headword, the best first. Take them from the candidates where those are right, and add any "
    "that are missing. Leave out the wrong ones. Write each in its dictionary form, as in the "
    "known pairs, with no article and no comment. If you do not know the word, list none."
)
_CONTENTS = "a headword with its candidates, its example sentences and five seed pairs"
_MOST_TRANSLATIONS, _SEED_PAIRS, _TRIAL_WORDS = 5, 5, 200
_SUREST = 0.999
_A_TERM = regex.compile(r"(?=.{1,60}\Z)[\p{L}\p{M}\d]+(?:[ '’-][\p{L}\p{M}\d]+){0,4}")
# For a candidate that it picks, one that it passes over, one that it adds, and its first answer.
_UNMEASURED = np.array([LOG_ODDS, -LOG_ODDS, -LOG_ODDS, 0])


class Translations(BaseModel):  # noqa: D101 (a docstring would be sent as a part of the schema)
    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})

    translations: list[str] = Field(json_schema_extra={"maxItems": _MOST_TRANSLATIONS})


def with_llm_evidence(
    ranked: Sequence[Ranked],
    llm: Llm,
    translator: Translator,
    languages: Sequence[str],
    sketch: Callable[[Entry], Entry],
    progress: Progress,
) -> tuple[list[Ranked], dict[str, int]]:
    """Ask about each word that is no seed, as `sketch` describes it.

    Returns:
        All the entries, and how many of them were `asked` about and left `unanswered`.
    """
    seeds = by_source(translator.known)
    new = [entry for entry, _ in ranked if not entry.seed]
    trial = _trial_entries(translator, seeds, min(_TRIAL_WORDS, len(new)), progress)
    words = [entry.source for entry in (*trial, *new)]
    neighbours = _nearest_seeds(translator, [*seeds], words)
    cases = [
        _case(sketch(entry), {bare(word): [*seeds[word].values()][:3] for word in nearest})
        for entry, nearest in zip([*trial, *new], neighbours, strict=True)
    ]
    task = _TASK.format(*map(language_name, languages))
    answers = {
        word: _terms(answer)
        for word, answer in zip(
            words, llm.ask(task, cases, Translations, _CONTENTS, progress), strict=True
        )
        if not isinstance(answer, str)
    }
    # An empty list says that the model does not know the word, which tells nothing of it.
    tried = [(e, answers[e.source], seeds[e.source]) for e in trial if answers.get(e.source)]
    weights = _measured_weights(tried)
    revised = [
        _revised(entry, features, answers[entry.source], weights)
        if answers.get(entry.source) and not entry.seed
        else (entry, features)
        for entry, features in ranked
    ]
    return revised, {"asked": len(new), "unanswered": sum(e.source not in answers for e in new)}


def _trial_entries(
    translator: Translator, seeds: Container[str], count: int, progress: Progress
) -> list[Entry]:
    """Rank some of the rarer seed words as if they were new. Common ones would be too easy."""
    words = [word for word in translator.pool.source.words if word in seeds]
    words = words[min(len(words) // 2, max(len(words) - count, 0)) :]
    chosen = words[:: max(len(words) // count, 1)][:count] if count else []
    ranked = rank_candidates(translator, chosen, _MOST_TRANSLATIONS, progress, held_out=True)
    return [entry for entry, _ in ranked]


def _nearest_seeds(
    translator: Translator, seeds: Sequence[str], words: Sequence[str]
) -> list[list[str]]:
    """Find other seed words near each word: by vector, or for want of one by spelling."""
    known, found = _vectors(translator, seeds), []
    for rows in batches(len(words), 1024):
        own = _vectors(translator, words[rows])
        for word, vector, cosines in zip(words[rows], own, own @ known.T, strict=True):
            nearness = (
                cosines if vector.any() else process.cdist([word], seeds, scorer=fuzz.ratio)[0]
            )
            nearest = (seeds[at] for at in np.argsort(-nearness, kind="stable")[: 2 * _SEED_PAIRS])
            found.append([seed for seed in nearest if bare(seed) != bare(word)][:_SEED_PAIRS])
    return found


def _vectors(translator: Translator, words: Sequence[str]) -> Floats:
    vectors = translator.mapping.source.vectors if translator.mapping else None
    matrix = np.zeros((len(words), vectors.dim if vectors else 1), np.float32)
    for at, word in enumerate(words):
        if vectors and (vector := vectors.vector(bare(word).replace(" ", "_"))) is not None:
            matrix[at] = vector
    return unit_length(matrix)


def _case(entry: Entry, known: dict[str, list[str]]) -> dict[str, Any]:
    return {
        "known_pairs": known,
        "examples": [[*filter(None, [each.text, each.translation])] for each in entry.examples],
        # In the ranker's order, the model would mostly repeat the ranker.
        "candidates": sorted(candidate.target for candidate in entry.candidates),
        "part_of_speech": "".join(entry.pos) or None,
        "headword": entry.source,
    }


def _terms(answer: Translations) -> dict[str, str]:
    """Keep what can be a word or a short phrase, by its folded form."""
    spelt = (compose(" ".join(each.split())) for each in answer.translations[:_MOST_TRANSLATIONS])
    return {fold(term): term for term in spelt if _A_TERM.fullmatch(term)}


def _opinion(entry: Entry, terms: dict[str, str]) -> tuple[list[Candidate], Doubles, Doubles]:
    """List the candidates, the added ones last, with their log-odds and what the model did."""
    own = {fold(candidate.target): candidate for candidate in entry.candidates}
    listed = own | {key: Candidate(term, 0.5) for key, term in terms.items() if key not in own}
    did = [
        (key in own and key in terms, key not in terms, key not in own, key == next(iter(terms)))
        for key in listed
    ]
    confidences = np.clip([each.confidence for each in listed.values()], 1 - _SUREST, _SUREST)
    return [*listed.values()], logit(confidences), np.array(did, float)


def _measured_weights(tried: Sequence[tuple[Entry, dict[str, str], dict[str, str]]]) -> Doubles:
    """Fit what each kind of answer is worth. A few words leave it near what is assumed."""
    if not tried:
        return _UNMEASURED
    listed, log_odds, did = zip(*(_opinion(entry, terms) for entry, terms, _ in tried), strict=True)
    right = [
        fold(c.target) in gold for own, (*_, gold) in zip(listed, tried, strict=True) for c in own
    ]
    inputs = np.vstack(did)
    offsets = np.concatenate(log_odds) + inputs @ _UNMEASURED
    return np.asarray(_UNMEASURED + fit_logistic(inputs, np.array(right), 1, offsets))


def _revised(entry: Entry, features: Floats, terms: dict[str, str], weights: Doubles) -> Ranked:
    listed, log_odds, did = _opinion(entry, terms)
    confidences = expit(log_odds + did @ weights).clip(max=_SUREST)
    candidates = [
        replace(
            each, confidence=p, evidence=each.evidence + (EVIDENCE,) * (fold(each.target) in terms)
        )
        for each, p in zip(listed, confidences.tolist(), strict=True)
    ]
    unknown = np.full((len(listed) - len(features), features.shape[1]), np.nan, np.float32)
    order = np.argsort(-confidences, kind="stable")
    entry = replace(entry, candidates=tuple(candidates[at] for at in order))
    return entry, np.vstack([features, unknown])[order]
