"""EXPERIMENT"""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.encoding.batch import Batch
from mcmemnet.layers import SummedAttention
from mcmemnet.layers import match_features as mf
from mcmemnet.models import base
from mcmemnet.models.window_model import named_in_question
from mcmemnet.text import vocabulary as V

X = {"common": 1000, "H": 32, "D": 64, "reach": 3, "drop": 0.1, "C": 48}
Dense = keras.layers.Dense


@keras.saving.register_keras_serializable("mcmemnet")
class MatchReader(base.MemoryModel):
    def __init__(
        self,
        vocabulary_size: int,
        embedding_size: int = 16,
        without: Sequence[str] = (),
        vector_size: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.vocabulary_size, self.embedding_size = vocabulary_size, embedding_size
        self.without, self.vector_size = tuple(without), vector_size
        x = self.x = dict(X)
        E, H, D, C = embedding_size, x["H"], x["D"], x["C"]

        def dense(i, o, act=None):
            l = Dense(o, act)
            l.build((None, i))
            return l

        self.emb = self.add_weight(
            (16 + x["common"], E), keras.initializers.RandomNormal(stddev=0.2)
        )
        self.codes = self.add_weight(
            (sum(mf.CODE_SIZES), H), keras.initializers.RandomNormal(stddev=0.1)
        )
        self.gate1, self.gate2 = dense(E + 10, 48, "relu"), dense(48, H)
        W = (2 * x["reach"] + 1) * E
        self.ctx, self.qctx = dense(W, C, "relu"), dense(W + 48 + 3, C + D)
        self.h1 = dense(H + mf.COVERAGE_SIZE + 10 + C, D)
        self.s1 = dense(D, 1)
        self.c1 = dense(2 * D + 2 * C, D, "relu")
        self.qc = dense(W + 48 + 3, C)
        self.g1 = dense(D, D)
        self.c2 = dense(D, D)
        self.h2 = dense(D, D)
        self.s2 = dense(D, 1)
        self.dropout = keras.layers.Dropout(x["drop"])
        self.summed = SummedAttention()
        self.built = True

    def _kinds(self, batch, axis, named):
        ids = batch[f"{axis}_id"]
        common = (ids >= V.FIRST_WORD) & (ids < V.FIRST_WORD + self.x["common"])
        kind = tf.where(common, ids - V.FIRST_WORD + 16, 8 + batch[f"{axis}_shape"])
        kind = tf.where(mf.is_mention(ids), tf.where(named, 3, 2), kind)
        return tf.where(ids == V.BLANK, 1, tf.where(ids == V.OTHER_ENTITY, 4, kind))

    def features(self, batch: Batch) -> Batch:
        f = lambda v: tf.cast(v, tf.float32)
        rows, row = tf.size(batch["blank"]), batch["memory_row"]
        candidate = base.memory_candidates(batch)
        K = tf.size(batch["candidate_row"])
        token = batch["memory_token"] + tf.gather(ragged.starts(batch["token_count"]), row)
        named = tf.gather(named_in_question(batch), candidate)
        token_named = ragged.any_of(named, token, tf.size(batch["token_id"]))
        pairs = mf.exact_pairs(batch)
        memory, word, codes = mf.links(batch, pairs, token_named)
        link_row = tf.gather(row, memory)
        offset = f(mf.blank_offsets(batch))
        qk = self._kinds(batch, "query", True)
        r = self.x["reach"]
        count = f(tf.gather(ragged.counts(candidate, K), candidate))
        most = tf.gather(tf.math.unsorted_segment_max(count, row, rows), row)
        place = f(batch["memory_token"])
        first = tf.gather(tf.math.unsorted_segment_min(place, candidate, K), candidate)
        length = f(tf.gather(batch["token_count"], row))
        sentence = tf.gather(batch["token_sentence"], token)
        _, sid, sn = tf.unique_with_counts(ragged.pair_key(row, sentence))
        salience = tf.stack(
            [
                tf.math.log(count) / 2,
                count / most,
                f(named),
                tf.math.log1p(first) / 3 - 1,
                tf.math.log1p(place) / 3 - 1,
                f(place == first),
                place / length,
                f(sentence == 0),
                tf.math.log(f(tf.gather(sn, sid))),
                tf.math.log(length) / 2 - 3,
            ],
            1,
        )
        m = f(pairs.matches)
        traits = tf.stack(
            [
                batch["query_rarity"] * 2 - 1,
                tf.math.log1p(m) / 2,
                f(m == 0),
                f(m == 1),
                tf.sign(offset),
                f(offset == 1),
                f(offset == -1),
                tf.exp(-tf.abs(offset) / 4) * 2,
                f(mf.is_mention(batch["query_id"])),
                tf.math.log(f(tf.gather(batch["query_count"], batch["query_row"]))) - 2.5,
            ],
            1,
        )
        qn = f(batch["query_count"])
        return base.kept_for_scores(batch) | {
            "query_count": batch["query_count"],
            "query_row": batch["query_row"],
            "query_kind": qk,
            "query_traits": traits,
            "window": ragged.windows(qk, batch["query_count"], tf.range(rows), batch["blank"], r),
            "shape": tf.stack(
                [
                    tf.math.log1p(qn) - 2.5,
                    f(batch["blank"]) / (qn + 1),
                    tf.math.log1p(f(batch["candidate_count"])) - 3,
                ],
                1,
            ),
            "memory_window": tf.cast(
                ragged.windows(
                    self._kinds(batch, "token", token_named),
                    batch["token_count"],
                    row,
                    batch["memory_token"],
                    r,
                ),
                tf.int16,
            ),
            "memory_traits": tf.concat([mf.coverage(batch, pairs, candidate), salience], 1),
            "link_row": link_row,
            "link_count": ragged.counts(link_row, rows),
            "link_memory": memory - tf.gather(ragged.starts(batch["memory_count"]), link_row),
            "link_word": word - tf.gather(ragged.starts(batch["query_count"]), link_row),
            "link_codes": tf.cast(
                codes + np.cumsum([0, *mf.CODE_SIZES[:-1]], dtype=np.int32), tf.int16
            ),
        }

    def score(self, ft: Batch, training: bool = False) -> base.Scores:
        x = self.x
        row, rows, M = ft["memory_row"], tf.size(ft["memory_count"]), tf.size(ft["memory_row"])
        candidate, K = base.memory_candidates(ft), tf.size(ft["candidate_row"])
        seg = tf.math.unsorted_segment_sum
        emb = tf.convert_to_tensor(self.emb)
        W = (2 * x["reach"] + 1) * self.embedding_size
        words = self.gate1(tf.concat([tf.gather(emb, ft["query_kind"]), ft["query_traits"]], 1))
        gate = self.gate2(words)
        memory = ft["link_memory"] + tf.gather(ragged.starts(ft["memory_count"]), ft["link_row"])
        word = ft["link_word"] + tf.gather(ragged.starts(ft["query_count"]), ft["link_row"])
        codes = tf.cast(tf.reshape(ft["link_codes"], [-1]), tf.int32)
        link = tf.sparse.segment_sum(
            tf.convert_to_tensor(self.codes), codes, tf.range(tf.size(codes)) // 3
        )
        matched = seg(link * tf.gather(gate, word), memory, M)
        qin = tf.concat(
            [
                self.dropout(tf.reshape(tf.gather(emb, ft["window"]), [-1, W]), training=training),
                tf.math.unsorted_segment_mean(words, ft["query_row"], rows),
                ft["shape"],
            ],
            1,
        )
        qgate, qbias = tf.split(self.qctx(qin), [x["C"], x["D"]], 1)
        ctx = self.ctx(tf.reshape(tf.gather(emb, tf.cast(ft["memory_window"], tf.int32)), [-1, W]))
        h = tf.nn.relu(
            self.h1(tf.concat([matched, ft["memory_traits"], ctx * tf.gather(qgate, row)], 1))
            + tf.gather(qbias, row)
        )
        if x.get("hdrop"):
            h = self.dropout(h, training=training)
        s1 = self.s1(h)[:, 0]
        within = ragged.softmax(s1, candidate, K)
        n = tf.cast(ragged.counts(candidate, K), tf.float32)[:, None]
        best = seg(h * within[:, None], candidate, K)
        usage = seg(ctx, candidate, K) / (n + 0.5)
        crow = ft["candidate_row"]
        cand = self.c1(
            self.dropout(
                tf.concat(
                    [best, seg(h, candidate, K) / n, usage, usage * tf.gather(self.qc(qin), crow)],
                    1,
                ),
                training=training,
            )
        )
        att = ragged.softmax(ragged.logsumexp(s1, candidate, K), crow, rows)
        whole = self.g1(seg(cand * att[:, None], crow, rows))
        h2 = tf.nn.relu(self.h2(h) + tf.gather(self.c2(cand) + tf.gather(whole, crow), candidate))
        logits = s1 + self.s2(h2)[:, 0]
        return base.scores(ft, logits, self.summed(logits, candidate, K))

    def get_config(self) -> dict[str, Any]:
        names = "vocabulary_size embedding_size without vector_size"
        return super().get_config() | {name: getattr(self, name) for name in names.split()}
