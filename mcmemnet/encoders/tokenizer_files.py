"""Reads a checkpoint's vocabulary. What we can't reproduce raises a ValueError."""

from pathlib import Path
from typing import Any

from mcmemnet.encoders import settings, vocabularies
from mcmemnet.encoders.settings import require
from mcmemnet.encoders.vocabularies import ByteVocabulary, WordVocabulary

_CONFIG, _WHOLE = "tokenizer_config.json", "tokenizer.json"
_CLASSES = (
    *("BertTokenizer", "DistilBertTokenizer", "RobertaTokenizer"),
    *("PreTrainedTokenizer", "TokenizersBackend"),
)
_ROLES = ("unk_token", "cls_token", "sep_token", "mask_token")


def read(folder: Path, vocabulary_size: int) -> WordVocabulary | ByteVocabulary:
    """Returns the vocabulary of a model that has `vocabulary_size` embeddings.

    As in Transformers, `tokenizer_config.json` overrides the settings in `tokenizer.json`.
    """
    config = settings.read(folder / "special_tokens_map.json") | settings.read(folder / _CONFIG)
    kind = (config.get("tokenizer_class") or _CLASSES[0]).removesuffix("Fast")
    require({"tokenizer_class": kind}, _CONFIG, tokenizer_class=_CLASSES)
    whole = settings.read(folder / _WHOLE)
    model = whole["model"] if (folder / _WHOLE).is_file() else _plain_files(folder)
    require(model, _WHOLE, type=("WordPiece", "BPE"))
    is_bytes = "merges" in model
    special = vocabularies.BYTE_SPECIAL if is_bytes else vocabularies.WORD_SPECIAL
    ids = model["vocab"] | _added(folder, config, whole, special)
    _check_special(config, ids, special)
    if not all(0 <= number < vocabulary_size for number in ids.values()):
        raise ValueError("the tokeniser has more pieces than the model")
    template = (whole.get("post_processor") or {}).get("pair")
    if template and len(template) != (6 if is_bytes else 5):  # Two texts, and special pieces.
        raise ValueError(f"{_WHOLE} lays out a pair of texts as neither BERT nor RoBERTa does")
    if is_bytes:
        return _byte_pieces(config, whole, model, ids)
    return _word_pieces(config, whole, model, ids, vocabulary_size)


def _plain_files(folder: Path) -> dict[str, Any]:
    """Returns the vocabulary files in the form of `tokenizer.json`'s model."""
    if (folder / "vocab.txt").is_file():
        return {"vocab": {piece: id for id, piece in enumerate(_lines(folder / "vocab.txt"))}}
    lines = _lines(folder / "merges.txt")
    merges = [line for line in lines if line and not line.startswith("#version")]
    return {"vocab": settings.read(folder / "vocab.json"), "merges": merges}


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8-sig").removesuffix("\n").split("\n")


def _added(
    folder: Path, config: dict[str, Any], whole: dict[str, Any], special: tuple[str, ...]
) -> dict[str, int]:
    """Returns the ids of the special pieces that were added after the vocabulary was learned."""
    listed = config.get("added_tokens_decoder") or {}
    added = [piece | {"id": int(id)} for id, piece in listed.items()]
    added += whole.get("added_tokens") or []
    if not added:
        older = settings.read(folder / "added_tokens.json")
        added = [{"content": piece, "id": id} for piece, id in older.items()]
    for piece in added:
        if not piece.get("special") and piece["content"] not in (*special, "[PAD]", "<pad>"):
            raise ValueError(f"words such as {piece['content']!r} were added to its tokeniser")
    return {piece["content"]: piece["id"] for piece in added if piece["content"] in special}


def _check_special(config: dict[str, Any], ids: dict[str, int], special: tuple[str, ...]) -> None:
    for role, piece in zip(_ROLES, special, strict=True):
        named = config.get(role)
        named = named["content"] if isinstance(named, dict) else named
        require({role: named}, _CONFIG, **{role: (piece,)})
    if absent := [piece for piece in special if piece not in ids]:
        raise ValueError(f"the vocabulary lacks {', '.join(absent)}")


def _step(whole: dict[str, Any], name: str, kind: str | None) -> dict[str, Any]:
    """Returns the settings of a step in `tokenizer.json`, which must be of that kind."""
    step = whole.get(name) or {}
    if whole and step.get("type") != kind:
        raise ValueError(f"{name} is {step.get('type')} in {_WHOLE}, and only {kind} can be read")
    return step


def _word_pieces(
    config: dict[str, Any],
    whole: dict[str, Any],
    model: dict[str, Any],
    ids: dict[str, int],
    size: int,
) -> WordVocabulary:
    normalizer = _step(whole, "normalizer", "BertNormalizer")
    _step(whole, "pre_tokenizer", "BertPreTokenizer")
    require(config, _CONFIG, do_basic_tokenize=(True,), never_split=([],))
    require(normalizer, _WHOLE, clean_text=(True,))
    longest = (vocabularies.LONGEST_WORD,)
    require(model, _WHOLE, continuing_subword_prefix=("##",), max_input_chars_per_word=longest)
    lower_case = config.get("do_lower_case", normalizer.get("lowercase", True))
    strip_accents = config.get("strip_accents", normalizer.get("strip_accents"))
    spelling = {id: piece for piece, id in ids.items()}
    return WordVocabulary(
        [spelling.get(id, "") for id in range(size)],
        lower_case,
        lower_case if strip_accents is None else strip_accents,
        config.get("tokenize_chinese_chars", normalizer.get("handle_chinese_chars", True)),
    )


def _byte_pieces(
    config: dict[str, Any], whole: dict[str, Any], model: dict[str, Any], ids: dict[str, int]
) -> ByteVocabulary:
    _step(whole, "normalizer", None)
    splitter = _step(whole, "pre_tokenizer", "ByteLevel")
    require(splitter, _WHOLE, use_regex=(True,))
    require(model, _WHOLE, continuing_subword_prefix=("",), end_of_word_suffix=("",))
    require(model, _WHOLE, dropout=(0,), ignore_merges=(False,))
    merges = [pair.split(" ") if isinstance(pair, str) else pair for pair in model["merges"]]
    if not merges:
        raise ValueError("the tokeniser has no merges")
    prefix_space = config.get("add_prefix_space", splitter.get("add_prefix_space", False))
    merged = [piece for left, right in merges for piece in (left, right, left + right)]
    for piece in (*vocabularies.byte_letters(), *merged):
        if piece not in ids:
            raise ValueError(f"the vocabulary lacks {piece!r}")
    return ByteVocabulary(ids, [(left, right) for left, right in merges], bool(prefix_space))
