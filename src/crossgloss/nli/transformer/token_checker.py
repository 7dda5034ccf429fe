"""A model that marks the unsupported tokens of an answer, as LettuceDetect's do.

See Kovács and Recski 2025. The prompts are those of RAGTruth, which these models learnt from.
"""

from collections.abc import Sequence

import numpy as np
import torch
import transformers

from crossgloss.core.arrays import Doubles
from crossgloss.models.devices import find_device
from crossgloss.models.fetching import model_folder
from crossgloss.models.loading import load_transformer, loading, longest_input, read_config
from crossgloss.nli.classifier import Traits, require_room
from crossgloss.nli.labels import ENTAILMENT, NOT_ENTAILMENT
from crossgloss.nli.pairs import Pair
from crossgloss.nli.tensors import doubles
from crossgloss.nli.transformer.checkpoints import Pretrained, fingerprint
from crossgloss.nli.transformer.subwords import encode_traced, largest_of_subwords
from crossgloss.text.words import tokenize

_SUMMARY = "Summarize the following text:\npassage 1: {passage}\noutput:"
_ANSWER = (
    "Briefly answer the following question:\n{question}\n"
    "Bear in mind that your response should be strictly based on the following 1 passages:\n"
    "passage 1: {passage}\n"
    "In case the passages do not contain the necessary information to answer the question, "
    'please reply with: "Unable to answer based on given passages."\noutput:'
)
_LONGEST_INPUT, _QUESTION_SUBWORDS = 4096, 100


class TokenChecker:
    """A claim is entailed as far as its likeliest token is not hallucinated."""

    labels: tuple[str, ...] = (ENTAILMENT, NOT_ENTAILMENT)

    def __init__(self, name: str, device: str) -> None:
        folder, self._device = model_folder(name), find_device(device)
        with loading(name):
            model_class = transformers.AutoModelForTokenClassification
            model, self._tokenizer = load_transformer(folder, read_config(folder), model_class)
        weights = fingerprint(Pretrained(name, None, self.labels, model, self._tokenizer))
        unknown = self._tokenizer.unk_token or "UNK"
        self.traits = Traits(name, True, unknown, fingerprint=weights, is_checker=True)
        self._model = model.to(self._device)
        room = min(longest_input(model, self._tokenizer), _LONGEST_INPUT)
        frame = self.count_subwords(_ANSWER) + self._tokenizer.num_special_tokens_to_add(True)
        self.max_subwords = self.good_premise_subwords = room - frame - _QUESTION_SUBWORDS

    def count_subwords(self, text: str) -> int:
        """Return the number of the tokenizer's subwords in a text."""
        return len(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def probabilities(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Doubles:
        """Return a row for each pair and a column for each label."""
        pairs = list(zip(premises, hypotheses, strict=True))
        require_room(self, pairs)
        worst = [
            self._marks(_SUMMARY.format(passage=premise), claim).max() if tokenize(claim) else 0
            for premise, claim in pairs
        ]
        return np.column_stack([1 - np.array(worst), worst])

    def risks(self, pair: Pair, question: str | None) -> Doubles:
        """Give each token of the hypothesis the highest probability among its subwords."""
        require_room(self, [pair.texts])
        prompt = _SUMMARY.format(passage=pair.premise)
        if question:
            prompt = _ANSWER.format(question=self._shortened(question), passage=pair.premise)
        return self._marks(prompt, pair.hypothesis)

    @torch.no_grad()
    def _marks(self, prompt: str, claim: str) -> Doubles:
        subwords = encode_traced(self._tokenizer, [Pair(prompt, claim)])
        inputs = (subwords.inputs[key].to(self._device) for key in ("input_ids", "attention_mask"))
        by_subword = doubles(self._model(*inputs).logits[0].softmax(dim=-1)[:, 1])
        return np.nan_to_num(largest_of_subwords(subwords.overlaps[0][1], by_subword))

    def _shortened(self, question: str) -> str:
        """Keep the end of a long question, where the asking mostly is."""
        encoded = self._tokenizer(
            question, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        offsets = encoded["offset_mapping"]
        is_long = len(offsets) > _QUESTION_SUBWORDS
        return question[offsets[-_QUESTION_SUBWORDS][0] :] if is_long else question
