import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from crossgloss import InputError, Vectors
from crossgloss.models import encoder as module
from crossgloss.models.encoder import Encoder
from crossgloss.models.sentence_model import prompts

WORDS = ["dog", "cat", "ice cream", "cream"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    vocabulary = {word: at for at, word in enumerate(["?", "dog", "cat", "ice", "cream"])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(tmp_path / "m")
    sizes = {"vocab_size": 5, "hidden_size": 24, "intermediate_size": 32, "num_hidden_layers": 1}
    transformers.BertModel(transformers.BertConfig(**sizes)).save_pretrained(tmp_path / "m")
    return tmp_path / "m"


def test_embed_writes_the_mean_of_the_models_states(folder, cli, write, tmp_path):
    line = ["vectors", "embed", write("\n".join(WORDS)), "--model", folder, "-o", tmp_path / "v"]
    assert cli(*line).status == 0
    with torch.no_grad():
        states = transformers.BertModel.from_pretrained(folder)(torch.tensor([[3, 4]]))
    mean = states.last_hidden_state[0].mean(dim=0).numpy()
    assert Vectors.load(tmp_path / "v")["ice cream"] @ mean / np.linalg.norm(mean) > 0.999


def test_a_stopped_run_encodes_only_what_is_left(folder, monkeypatch):
    def stop(step):
        if step.done:
            raise KeyboardInterrupt

    monkeypatch.setattr(module, "_TEXTS_PER_STEP", 2)
    with pytest.raises(KeyboardInterrupt):
        Encoder(folder)(WORDS, stop)
    steps = []
    resumed = Encoder(folder)(WORDS, steps.append)
    assert [step.total for step in steps] == [2]
    np.testing.assert_allclose(resumed, Encoder(folder)(WORDS, keep=False), atol=1e-3)
    monkeypatch.setattr(module, "_loaded", None)
    np.testing.assert_array_equal(Encoder(folder)(WORDS), resumed)


def test_a_damaged_cache_is_named(folder, tmp_path):
    Encoder(folder)(WORDS)
    next((tmp_path / "cache").rglob("*.sqlite")).write_bytes(b"junk" * 100)
    with pytest.raises(InputError, match="delete it if it is damaged"):
        Encoder(folder)(WORDS)


def test_an_encoders_own_length_and_prompts_are_used(folder):
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 2}')
    (folder / "config_sentence_transformers.json").write_text('{"prompts": {"query": "cat "}}')
    encoder = Encoder(folder)
    short, long = encoder(["ice cream", "ice cream dog"], keep=False)
    assert (encoder.prompts, short.tolist()) == (("cat ", ""), long.tolist())
    assert prompts("intfloat/e5-small-v2", folder.parent) == ("query: ", "passage: ")
