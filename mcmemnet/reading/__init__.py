"""The span reader as it answers: NumPy and ONNX Runtime, and no TensorFlow.

`reader` takes a question through the other modules, in this order:

    tokens      the words and signs of a text, with their offsets
    hyphenation the words that a line's end has cut
    lines       which line breaks end a sentence
    mentions    where the caller's candidates stand, if there are any
    first_hop   a score for each sentence, by `bm25`
    excerpts    the best sentences with the question, as the encoder's `pieces`
    encoder     a start and an end logit for each piece
    decoding    the span to answer with, and the confidence in it

`conversion` makes the encoder's files, once, from a checkpoint or a run.

The Keras model in `models.span` is the source of truth. In float32, this form gives its answers:
change the two together, and tests/reading/test_parity.py will tell whether they still agree.
"""
