import math
from itertools import product

import pytest
import torch

from crossgloss import InputError
from crossgloss.nli.networks.aligned import AlignedNetwork
from crossgloss.nli.networks.base import Sentences, WordNetwork
from crossgloss.nli.networks.crf import Crf
from crossgloss.nli.networks.lstm import LstmNetwork
from crossgloss.nli.networks.mil import mil_weights, regularisers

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


def test_the_crfs_emissions_are_the_mean_of_each_verdicts():
    crf = randomised(Crf(3, 2))
    states, shares = torch.randn(2, 4, 3), torch.tensor([[0.2, 0.8], [0.9, 0.1]])
    for row in range(2):
        own = [crf.emit(states[row]) + states[row] @ w[:3] + w[3] for w in crf.by_verdict]
        expected = shares[row, 0] * own[0] + shares[row, 1] * own[1]
        close(crf.emissions(states, shares.log())[row], expected)


def test_the_lstm_computes_the_papers_formulas(table):
    network = randomised(LstmNetwork(5, 3, False, 8))
    premise, hypothesis = (network.lstm(6 * table[rows])[0] for rows in ([1, 2, 3], [4, 5]))
    scores = network.attend(premise) @ network.attend(hypothesis).T
    weights = scores[:, -1] / scores[:, -1].sum(), scores[-1] / scores[-1].sum()
    expected = network.classify(torch.cat([weights[0] @ premise, weights[1] @ hypothesis]))
    output = run(network, table, [[1, 2, 3]], [[4, 5]])
    close(output.logits[0], expected)
    close(network.attention_scores(output.salience[0][0]), scores[:, -1].tanh())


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
