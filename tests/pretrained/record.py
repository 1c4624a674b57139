"""Records Transformers' pieces, offsets and logits, so that the tests can compare without PyTorch.

python -m tests.pretrained.record PYTHON_WITH_TORCH_AND_TRANSFORMERS
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests import tiny_encoder

RECORDED = Path(__file__).with_name("recorded.jsonl")
ROBERTA, UNCASED = "deepset/tinyroberta-squad2", "cross-encoder/ms-marco-MiniLM-L6-v2"
CASED = "google-bert/bert-base-multilingual-cased"
AWKWARD = [
    "",
    " \t\n",
    "Café crème in São Paulo, Ærøskøbing, İstanbul and Straße.",
    "\ufeffCafe\u0301 de\u0301ja\u0300",
    "ΟΔΥΣΣΕΥΣ Ђорђе Пётр",
    "東京タワーが見える。한국어 문장, ภาษาไทย, हिन्दी भाषा, தமிழ் கொடி, مَرْحَبًا, שָׁלוֹם",
    "£5.20 + $3 = 8%… “don’t” — ½ ﬁn ™ 😀x 👩\u200d👩\u200d👧 🇳🇴",
    "zero\u200bwidth\u00adsoft\x00nul\x7f\ufffd\u00a0no\u2028break\x0b\x0c\x85\x1cend",
    "x" * 100 + " " + "x" * 101,
    "##ing antidisestablishmentarianism",
    "'s I'll she'd've 'twas ''s ?'re WE'RE it'sy o'\n't'",
    "s  two   spaces \n\n line\r\n\ttab \u00a0 ends  ",
    "aaaaaaa ------- !!!!!!!!! 0000000",
]
PAIRS = [
    ("Who met Ánn?", "Bo's aunt met Ann in 東京 today."),
    ("When?", "At noon."),
]
REAL = (ROBERTA, "distilbert/distilbert-base-cased-distilled-squad")
TINY = {
    "bert": ("bert", {}, {}),
    "distilbert": ("distilbert", {}, {}),
    "roberta": ("roberta", {}, {}),
    "gelu_new, cased": ("bert", {"hidden_act": "gelu_new"}, {"do_lower_case": False}),
    "relu, accents kept": ("distilbert", {"activation": "relu"}, {"strip_accents": False}),
    "silu, Chinese whole": ("bert", {"hidden_act": "silu"}, {"tokenize_chinese_chars": False}),
    "epsilon, prefix space": ("roberta", {"layer_norm_eps": 0.1}, {"add_prefix_space": True}),
}
"""Each invented checkpoint's family, and its changes to the model's and tokeniser's settings."""


def checkpoint(case, folder):
    """Returns what `--encoder` would be for that case."""
    if case in REAL:
        return case
    family, config, tokeniser = TINY[case]
    tiny_encoder.write(folder, family, answer_head=True, layers=2, **config)
    tiny_encoder.edit(folder / "tokenizer_config.json", **tokeniser)
    return str(folder)


def recorded():
    return dict(map(json.loads, RECORDED.read_text().splitlines()))


def main(python):
    cases, tokenisers = [*TINY, *REAL], [ROBERTA, UNCASED, CASED]
    with tempfile.TemporaryDirectory() as folder:
        names = [checkpoint(case, Path(folder, str(n))) for n, case in enumerate(cases)]
        command = [python, Path(__file__).with_name("in_transformers.py")]
        given = json.dumps([names, PAIRS, tokenisers, AWKWARD])
        printed = subprocess.check_output(command, input=given, text=True)
    cases += [f"offsets of {name}" for name in tokenisers]
    lines = zip(cases, json.loads(printed), strict=True)
    RECORDED.write_text("".join(json.dumps(line) + "\n" for line in lines))


if __name__ == "__main__":
    main(sys.argv[1])
