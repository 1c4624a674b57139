"""Opens the rereaders of format 1, whose encoder was KerasHub's `BertBackbone`.

Keras finds a weight in `model.keras` by the names of the attributes that lead to it. So such a
rereader also holds its transformer's parts under the names that they had then.
"""

from typing import Any

import keras

from mcmemnet.layers.pretrained.blocks import Block, Projection
from mcmemnet.layers.pretrained.transformer import Transformer

SETTINGS = {"activation": "gelu_tanh"}
"""What that encoder computed, whatever its checkpoint asked for."""


def stored_names(transformer: Transformer) -> keras.Layer:
    """Returns the transformer's own layers as format 1 named them, with its unused pooler."""
    embeddings, width = transformer.embeddings, [transformer.hidden_dim]
    blocks = {
        f"transformer_encoder_{number}".removesuffix("_0"): _block(block)
        for number, block in enumerate(transformer.blocks)
    }
    parts = _group(
        reversible_embedding=embeddings.words,
        position_embedding=embeddings.positions,
        embedding=embeddings.segments,
        layer_normalization=embeddings.norm,
        dense=Projection(width, width, trainable=False),
        **blocks,
    )
    return _group(layers=parts)


def _block(block: Block) -> keras.Layer:
    return _group(
        _self_attention_layer=_group(
            query_dense=block.query,
            key_dense=block.key,
            value_dense=block.value,
            output_dense=block.mix,
        ),
        _self_attention_layer_norm=block.attention_norm,
        _feedforward_intermediate_dense=block.widen,
        _feedforward_output_dense=block.narrow,
        _feedforward_layer_norm=block.output_norm,
    )


def _group(**parts: Any) -> keras.Layer:
    group = keras.Layer()
    for name, part in parts.items():
        setattr(group, name, part)
    group.built = True
    return group
