"""Make MiniCheck's RoBERTa and DeBERTa (Tang et al. 2024) read pairs, as an NLI model does."""

from typing import Any

from tokenizers.processors import TemplateProcessing

from crossgloss.nli.labels import ENTAILMENT, NOT_ENTAILMENT, says_nothing

LABELS = {0: NOT_ENTAILMENT, 1: ENTAILMENT}


def is_minicheck(name: str, config: Any) -> bool:
    """Tell such a checkpoint by its name, since its configuration only numbers its two labels."""
    names = [*config.id2label.values()]
    return "minicheck" in name.lower() and len(names) == 2 and all(map(says_nothing, names))


def join_pairs_by_end_token(tokenizer: Any) -> None:
    """Encode a pair as the one string that MiniCheck learnt from: document, end token, claim."""
    first, between, last = marks = tokenizer.cls_token, tokenizer.eos_token, tokenizer.sep_token
    tokenizer.backend_tokenizer.post_processor = TemplateProcessing(
        single=[first, "$A", last],
        pair=[first, "$A:0", between, "$B:0", last],
        special_tokens=[(mark, tokenizer.convert_tokens_to_ids(mark)) for mark in {*marks}],
    )
