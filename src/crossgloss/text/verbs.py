"""Find the finite verb of an English clause, which tells a statement from a title."""

from collections.abc import Sequence

_ALWAYS_FINITE = frozenset(
    "is are was were has have had does did will would can cannot could must should "  # noqa: SIM905
    "isn't aren't wasn't weren't doesn't don't didn't won't can't".split()
)
_IRREGULAR_PAST = frozenset(
    "said became began won lost took made went came left led met ran fell rose grew "  # noqa: SIM905
    "built wrote sold gave got found told paid held broke chose drove knew saw spoke".split()
)
_BEFORE_A_NOUN = frozenset(
    "a an the this these those my your our his her its their of to in on at by for from "  # noqa: SIM905
    "with and or & about no any all some each most more frequently recently commonly".split()
)
_AFTER_A_NOUN = frozenset(["and", "or", "&", "of"])


def finite_verb(words: Sequence[str]) -> int | None:
    """Find the first word that reads as a verb of the one before it. No tagger is needed."""
    words = [word.lower().replace("’", "'") for word in words]
    for at, word in enumerate(words[1:], 1):
        before, after = words[at - 1], words[at + 1] if at + 1 < len(words) else ""
        if before in _BEFORE_A_NOUN:
            continue
        if word in _ALWAYS_FINITE:
            return at
        may_be_verb = after and after not in _AFTER_A_NOUN and not before.endswith("'s")
        if may_be_verb and word not in _BEFORE_A_NOUN and _agrees(before, word):
            return at
    return None


def _agrees(subject: str, word: str) -> bool:
    if word in _IRREGULAR_PAST:
        return True
    if word.endswith("ed"):
        return subject != "getting" and _is_a_verb(word)
    return not subject.isdigit() and _ends_in_s(word) != _ends_in_s(subject) and _is_a_verb(word)


def _ends_in_s(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))


def _is_a_verb(word: str) -> bool:
    """Tell a word whose lemma has a participle."""
    import simplemma

    if not word.isalpha() or word.endswith("ing"):
        return False
    lemma = simplemma.lemmatize(word, "en")
    forms = {f"{stem}ing" for stem in (lemma, lemma.removesuffix("e"), lemma + lemma[-1])}
    known = (form for form in forms if simplemma.is_known(form, "en"))
    return any(simplemma.lemmatize(form, "en") in (form, lemma) for form in known)
