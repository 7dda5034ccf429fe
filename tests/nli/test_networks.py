import math
from itertools import product

import numpy as np
import pytest
import torch
from scipy.special import expit

from crossgloss import InputError
from crossgloss.nli.word_models.aligned import AlignedNetwork
from crossgloss.nli.word_models.base import Sentences, WordNetwork
from crossgloss.nli.word_models.crf import Crf
from crossgloss.nli.word_models.lstm import LstmNetwork
from crossgloss.nli.word_models.mil import mil_weights, regularisers

close = torch.testing.assert_close


def randomised(module, spread=0.5):
    torch.manual_seed(0)
    for parameter in module.parameters():
        torch.nn.init.normal_(parameter, std=spread)
    return module.eval().requires_grad_(False)


@pytest.fixture
def table():
    rows = torch.randn(9, 5, generator=torch.Generator().manual_seed(1))
    return torch.nn.functional.normalize(rows)


def run(network, table, premises, hypotheses):
    return network(Sentences.look_up(table, premises), Sentences.look_up(table, hypotheses))


def test_the_crf_equals_enumeration_of_all_paths():
    crf, lengths = randomised(Crf(3, 2), 1.0), [5, 1, 3]
    emissions, tags = torch.randn(3, 5, 2), torch.randint(2, (3, 5))
    mask = torch.arange(5) < torch.tensor(lengths)[:, None]
    for row, length in enumerate(lengths):
        paths = list(product((0, 1), repeat=length))
        scores = [
            crf.first[path[0]]
            + sum(emissions[row, step, tag] for step, tag in enumerate(path))
            + sum(crf.transitions[path[step - 1], path[step]] for step in range(1, length))
            + crf.last[path[-1]]
            for path in paths
        ]
        shares = torch.stack(scores).softmax(dim=0)
        given = paths.index(tuple(tags[row, :length].tolist()))
        close(crf.log_likelihood(emissions, mask, tags)[row], shares[given].log())
        close(crf.marginals(emissions, mask)[row, :length], shares @ torch.tensor(paths).float())
        assert tuple(crf.viterbi(emissions, mask)[row, :length].tolist()) == paths[shares.argmax()]


def test_the_crf_can_learn_to_mark_other_words_under_each_verdict():
    torch.manual_seed(0)
    crf, states, mask = Crf(2, 2), torch.eye(2).expand(2, 2, 2), torch.ones(2, 2, dtype=bool)
    # Both sentences are the same two words; only the verdict says which of them is marked.
    logits, tags = (9 * torch.eye(2)).requires_grad_(), torch.eye(2, dtype=int)
    optimizer = torch.optim.SGD(crf.parameters(), lr=0.5)
    for _ in range(30):
        optimizer.zero_grad()
        (-crf.log_likelihood(crf.emissions(states, logits), mask, tags)).sum().backward()
        optimizer.step()
    close(crf.marginals(crf.emissions(states, logits), mask), tags.float(), atol=0.05, rtol=0)
    undecided = crf.marginals(crf.emissions(states, torch.zeros(2, 2)), mask)
    close(undecided, torch.full((2, 2), 0.5), atol=0.2, rtol=0)
    assert logits.grad is None, "the tags must not train the verdict through this path"


class PlainLstm:
    """Thorne et al.'s model in NumPy, a word at a time, from nothing but the stored weights."""

    def __init__(self, network):
        self.weights = {name: value.numpy() for name, value in network.state_dict().items()}

    def layer(self, name, values):
        return self.weights[f"{name}.weight"] @ values + self.weights[f"{name}.bias"]

    def states(self, vectors):
        weights = {name.removeprefix("lstm."): value for name, value in self.weights.items()}
        state = cell = np.zeros(weights["weight_hh_l0"].shape[1])
        for vector in vectors:
            gates = weights["weight_ih_l0"] @ vector + weights["bias_ih_l0"]
            gates = gates + weights["weight_hh_l0"] @ state + weights["bias_hh_l0"]
            take, keep, new, show = np.split(gates, 4)
            cell = expit(keep) * cell + expit(take) * np.tanh(new)
            state = expit(show) * np.tanh(cell)
            yield state

    def __call__(self, *sentences):
        states = [list(self.states(sentence)) for sentence in sentences]
        keys = [[self.layer("attend.0", state).clip(0) for state in side] for side in states]
        scores = [[key @ keys[1 - side][-1] for key in keys[side]] for side in (0, 1)]
        values = np.concatenate([np.average(states[side], 0, scores[side]) for side in (0, 1)])
        for name in ("classify.0", "classify.2"):
            values = self.layer(name, values).clip(0)
        return self.layer("classify.4", values), scores


@pytest.mark.parametrize("pair", [([1, 2, 3], [4, 5]), ([6], [7, 8, 1, 1])])
def test_the_lstm_equals_a_plain_twin(table, pair):
    network = randomised(LstmNetwork(5, 3, False, 8))
    # The network reads unit vectors at the usual length of GloVe's.
    logits, scores = PlainLstm(network)(*(6 * table[rows].numpy() for rows in pair))
    output = run(network, table, [pair[0]], [pair[1]])
    np.testing.assert_allclose(output.logits[0], logits, atol=1e-4)
    for side in (0, 1):
        found = network.attention_scores(output.salience[side][0])
        np.testing.assert_allclose(found, np.tanh(scores[side]), atol=1e-4)


@pytest.mark.parametrize("kind", [LstmNetwork, AlignedNetwork])
def test_padding_never_changes_a_result(table, kind):
    network = randomised(kind(5, 3, True, 8), 0.3)
    premises, hypotheses = [[1, 2], [3, 4, 5, 6, 7], [], [8]], [[3, 1, 2, 4], [5], [1], []]
    together = run(network, table, premises, hypotheses)
    assert together.logits.isfinite().all()
    for row, pair in enumerate(zip(premises, hypotheses, strict=True)):
        alone = run(network, table, [pair[0]], [pair[1]])
        close(together.logits[row], alone.logits[0])
        for side, length in enumerate(map(len, pair)):
            close(together.salience[side][row, :length], alone.salience[side][0, :length])
            close(together.states[side][row, :length], alone.states[side][0, :length])
            assert not together.salience[side][row, length:].any()


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("variants", [[[1, 2, 3], [1, 2], [], [1, 3, 3], [2, 3], [1, 2, 3]], [[]]])
def test_sharing_prefixes_equals_the_plain_way(table, side, variants):
    network = randomised(LstmNetwork(5, 3, True, 8))
    plain = WordNetwork.variant_logits(network, table, variants, [4, 5], side)
    close(network.variant_logits(table, variants, [4, 5], side), plain)


def test_the_aligned_models_credits_add_up_to_its_logits(table):
    network = randomised(AlignedNetwork(5, 3, False, 8), 0.3)
    sentences = Sentences.look_up(table, [[1, 2, 3]]), Sentences.look_up(table, [[4, 2]])
    members = network.compare(*sentences)
    shares = torch.stack([torch.cat([m.credit(0), m.credit(1)], dim=1) for m in members]).mean(0)
    bias = torch.stack([member.bias for member in network.members]).mean(0)
    output = network(*sentences)
    close(shares.sum(dim=1) + bias, output.logits)
    close(shares.norm(dim=2), torch.cat(output.salience, dim=1))


def test_the_aligned_models_links_follow_its_matches(table):
    network = randomised(AlignedNetwork(5, 3, False, 8), 0.1)
    for member in network.members:
        member.cosine_weight.fill_(100)
    exchange = run(network, table, [[1, 2, 3]], [[3, 1, 2]]).exchange[0]
    assert exchange.norm(dim=2).argmax(dim=1).tolist() == [1, 2, 0]


@pytest.mark.parametrize(("neutral", "wanted"), [(False, 1), (True, 0)])
def test_regularisers_on_a_case_worked_by_hand(neutral, wanted):
    salience = torch.tensor([[1.0, 3.0, 0.0]]), torch.tensor([[2.0]])
    masks = torch.tensor([[True, True, False]]), torch.tensor([[True]])
    found = regularisers(salience, masks, torch.tensor([neutral]))
    expected = {
        "R1": -0.25 * math.log(0.25) - 0.75 * math.log(0.75),
        "R2": (math.tanh(3) - wanted) ** 2 + (math.tanh(2) - 1) ** 2,
        "R3": math.tanh(1) ** 2 + math.tanh(2) ** 2,
    }
    assert {name: value.item() for name, value in found.items()} == pytest.approx(expected, 1e-5)


def test_mil_takes_any_subset_with_weights():
    assert mil_weights("r3=2, R1") == mil_weights({"R1": 0.003, "R3": 2}) == {"R1": 0.003, "R3": 2}
    for wrong in ("R4", "R1=much", "R2=-1", "R2=nan"):
        with pytest.raises(InputError):
            mil_weights(wrong)


@pytest.mark.parametrize("name", ["R1", "R2", "R3"])
def test_each_regulariser_alone_moves_the_scores_as_it_is_meant_to(name):
    raw = torch.tensor([[0.2, 0.3, 0.25]] * 2).log().repeat(2, 1, 1).requires_grad_()
    masks, neutral = (torch.ones(2, 3, dtype=torch.bool),) * 2, torch.tensor([False, True])
    optimizer = torch.optim.Adam([raw], 0.1)
    for _ in range(150):
        optimizer.zero_grad()
        regularisers(tuple(raw.exp()), masks, neutral)[name].sum().backward()
        optimizer.step()
    premises, hypotheses = raw.detach().exp()
    if name == "R1":  # All weight goes to one word.
        assert (hypotheses.amax(1) / hypotheses.sum(1)).min() > 0.95
    elif name == "R2":  # Some word is selected, except in the premise of a neutral pair.
        assert (premises.amax(1).tanh() > 0.5).tolist() == [True, False]
        assert hypotheses.amax(1).tanh().min() > 0.9
    else:  # Some word is left out, and the others are untouched.
        assert hypotheses.amin(1).max() < 0.05
        assert hypotheses.amax(1).tolist() == pytest.approx([0.3, 0.3])
