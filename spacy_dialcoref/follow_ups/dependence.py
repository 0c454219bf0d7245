"""Whether a turn needs its history at all, be there an earlier phrase that completes it or not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from .context import bucket
from .question import Question
from .talk import Talk


class Rows(NamedTuple):
    """words: (words, width), vectors first. turn: (width)."""

    words: Tensor
    turn: Tensor


def rows_of(talk: Talk, turn: int, features: frozenset[str], mean: Tensor, axes: Tensor) -> Rows:
    # Without this feature no earlier turn has to be completed first.
    question = Question(talk, turn, features - {"after_follow_up"})
    start, words = question.span.start, question.word_features
    vectors = (torch.as_tensor(talk.vectors[start : question.span.stop]).float() - mean) @ axes
    is_answer = start > 0 and talk.words[start - 1] == "?" and turn - 1 not in question.own
    pooled = words.max(0), words[0], words[-1], question.slot_features.max(0)
    whole = numpy.hstack([*pooled, is_answer, bucket(len(words), 1, 2, 3, 4, 6, 9, 14)])
    return Rows(
        torch.cat([vectors, torch.from_numpy(words)], 1),
        torch.cat([vectors.mean(0), vectors[0], vectors[-1], torch.from_numpy(whole).float()]),
    )


class Classifier(nn.Module):
    """Sizes are those of Rows."""

    def __init__(self, *, word: int, turn: int, hidden: int) -> None:
        super().__init__()
        self.word, self.turn = nn.Linear(word, hidden), nn.Linear(turn, hidden)
        self.pooled, self.output = nn.Linear(2 * hidden, hidden), nn.Linear(hidden, 1)
        self.dropout = nn.Dropout(0.25)

    def forward(self, turns: Sequence[Rows]) -> Tensor:
        """(turns) logits."""
        words = self.word(self.dropout(torch.cat([rows.words for rows in turns]))).relu()
        pooled = pool(words, [len(rows.words) for rows in turns])
        whole = self.turn(self.dropout(torch.stack([rows.turn for rows in turns])))
        return self.output(self.dropout((whole + self.pooled(pooled)).relu()))[:, 0]


def pool(words: Tensor, lengths: list[int]) -> Tensor:
    """(all words, width), none below 0, to each turn's maximum and mean: (turns, 2 * width)."""
    padded = pad_sequence(list(words.split(lengths)), batch_first=True)
    return torch.cat([padded.amax(1), padded.sum(1) / torch.tensor(lengths)[:, None]], 1)
