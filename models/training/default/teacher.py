"""Fine-tunes the transformer whose labels the small models learn from."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

import numpy as np
import torch
from rich.progress import track
from tokenizers import Encoding
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from reviewstream.models.heads import OPINION
from reviewstream.models.training.default.corpus import Corpus, balanced
from reviewstream.models.training.encoder import HAS_BFLOAT16
from reviewstream.models.training.lessons import Lesson, token_targets
from reviewstream.models.training.losses import sentiment_loss, token_loss

BASE_MODEL: Final = "FacebookAI/roberta-base"

# Rows taken from each set. A number above the set's size repeats it.
_ASPECT_ROWS = {
    "acos_laptops": 1200,
    "aste_14lap": 900,
    "aste_14res": 1200,
    "dmaste_beauty": 512,
    "dmaste_electronics": 1000,
    "dmaste_fashion": 849,
    "dmaste_home": 1047,
    "mams_atsa": 5500,
    "memd_books": 1200,
    "memd_clothing": 1400,
    "memd_hotels": 600,
    "memd_restaurants": 1200,
    "oats_food": 2000,
    "oats_hotels": 1500,
    "opener_hotels": 1400,
    "semeval14_laptops": 8148,
    "semeval14_restaurants": 8049,
    "semeval16_restaurants": 2230,
    "tsa_md": 753,
}
_SENTIMENT_ROWS = {
    "finegrained_sentences": 2100,
    "google_play": 1600,
    "sentence_polarity": 2400,
    "sst": 1500,
    "tweet_extraction": 3000,
    "tweeteval": 13500,
    "uci_sentences": 1000,
    "vader_amazon": 1500,
    "vader_nyt": 600,
    "vader_tweets": 1500,
}
_FROZEN_LAYERS = 4
_MOST_TOKENS = 160
_BATCH_TOKENS = 800
_SENTIMENT_WEIGHT = 3.0
_CHECKPOINT_STEPS = 400


class Teacher(nn.Module):
    """RoBERTa with the student's sentiment, term, polarity and opinion heads."""

    def __init__(self) -> None:
        super().__init__()
        # About one pass over the data cannot overfit, and dropout costs a seventh of the time.
        self.encoder = AutoModel.from_pretrained(
            BASE_MODEL,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        self.sentiment = nn.Linear(self.encoder.config.hidden_size, 3)
        self.tokens = nn.Linear(self.encoder.config.hidden_size, OPINION.stop)
        self.tokenizer = AutoTokenizer.from_pretrained(
            BASE_MODEL, add_prefix_space=True
        ).backend_tokenizer
        self.tokenizer.enable_truncation(_MOST_TOKENS)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """Sentiment logits for each text and head logits for each token."""
        mask = ids != self.encoder.config.pad_token_id
        states = self.encoder(ids, attention_mask=mask).last_hidden_state
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.sentiment(mean), self.tokens(states)

    def batches(
        self, texts: Sequence[str], tokens: int
    ) -> Iterator[tuple[list[int], list[Encoding], Tensor]]:
        """Texts of like length, about `tokens` at a time: their positions, encodings and ids."""
        encodings = self.tokenizer.encode_batch(list(texts))
        order = sorted(range(len(texts)), key=lambda i: -len(encodings[i]))
        done = 0
        while done < len(order):
            chosen = order[done : done + max(1, tokens // len(encodings[order[done]]))]
            done += len(chosen)
            ids = [torch.tensor(encodings[i].ids) for i in chosen]
            padded = pad_sequence(ids, True, self.encoder.config.pad_token_id)
            yield chosen, [encodings[i] for i in chosen], padded


def train_teacher(corpus: Corpus, checkpoint: Path, seed: int) -> Teacher:
    """One pass over the mix, resuming from `checkpoint` when it exists."""
    rng = random.Random(seed)
    torch.manual_seed(seed)
    teacher = Teacher()
    lessons = _mix(corpus, rng)
    batches = list(teacher.batches([lesson.text for lesson in lessons], _BATCH_TOKENS))
    rng.shuffle(batches)

    encoder = teacher.encoder
    for module in (encoder.embeddings, *encoder.encoder.layer[:_FROZEN_LAYERS]):
        module.requires_grad_(False)
    heads = [*teacher.sentiment.parameters(), *teacher.tokens.parameters()]
    body = [p for p in encoder.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW([{"params": body}, {"params": heads}], fused=True)
    first = 0
    if checkpoint.exists():
        first, weights, moments = torch.load(checkpoint)
        teacher.load_state_dict(weights)
        optimizer.load_state_dict(moments)

    for step in track(range(first, len(batches)), "Teacher"):
        pace = min((step + 1) / 80, 1 - step / len(batches))
        for group, peak in zip(optimizer.param_groups, (6e-5, 1e-3), strict=True):
            group["lr"] = peak * pace
        chosen, encodings, ids = batches[step]
        torch.autograd.backward(_loss(teacher, [lessons[i] for i in chosen], encodings, ids))
        nn.utils.clip_grad_norm_(body + heads, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == len(batches):
            partial = checkpoint.with_suffix(".partial")
            torch.save((step + 1, teacher.state_dict(), optimizer.state_dict()), partial)
            partial.replace(checkpoint)
    return teacher.eval()


def _mix(corpus: Corpus, rng: random.Random) -> list[Lesson]:
    lessons = []
    for name, rows in _ASPECT_ROWS.items():
        whole = corpus.lessons(name)
        lessons += whole * (rows // len(whole)) + rng.sample(whole, rows % len(whole))
    for name, rows in _SENTIMENT_ROWS.items():
        lessons += balanced(corpus.lessons(name), rows, rng)
    rng.shuffle(lessons)
    return lessons


def _loss(
    teacher: Teacher, lessons: list[Lesson], encodings: list[Encoding], ids: Tensor
) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
        sentiment, tokens = teacher(ids)
    targets = []
    for lesson, encoding in zip(lessons, encodings, strict=True):
        starts, ends = np.array(encoding.offsets).T
        targets.append(torch.from_numpy(token_targets(lesson, starts, ends)).float())
    labels = torch.tensor(
        [np.multiply(x.sentiment or (0, 0, 0), x.weight).tolist() for x in lessons]
    )
    neutral_weights = torch.tensor([lesson.neutral_weight for lesson in lessons])
    loss = token_loss(tokens.float().flatten(0, 1), pad_sequence(targets, True).flatten(0, 1))
    loss = loss + _SENTIMENT_WEIGHT * sentiment_loss(sentiment.float(), labels, neutral_weights)
    return loss / _BATCH_TOKENS
