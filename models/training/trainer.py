"""The one training loop, for the shipped networks, the ablations and users' own files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor, nn

from reviewstream.models.training.course import Batch, Course
from reviewstream.models.training.losses import sentiment_loss, syntax_loss, token_loss
from reviewstream.models.training.network import Network

_SENTIMENT_WEIGHT = 2.0
_WARM_UP = 0.02
_CHECKPOINT_STEPS = 2_000


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to learn. Rates rise briefly, then fall to zero."""

    passes: float
    batch_tokens: int = 4_000
    rate: float = 3e-3
    word_rate: float = 2e-3
    ngram_rate: float = 2e-3
    seed: int = 0


def train(
    network: Network, course: Course, schedule: Schedule, checkpoint: Path | None = None
) -> None:
    """Fits the network in place, resuming from `checkpoint` when it exists."""
    # Steps this small gain little from more threads, and crawl when one of them has to wait.
    torch.set_num_threads(1)
    rng = np.random.default_rng(schedule.seed)
    draws = list(course.draw(schedule.passes, schedule.batch_tokens, rng))
    optimizers = _optimizers(network, schedule)
    parts: list[nn.Module | torch.optim.Optimizer] = [network, *optimizers]
    first = 0
    if checkpoint and checkpoint.exists():
        first, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    network.train()
    console = Console(stderr=True)
    steps = range(first, len(draws))
    for step in track(steps, "Training", console=console, disable=not console.is_terminal):
        torch.default_generator.manual_seed(schedule.seed * len(draws) + step)
        done = (step + 0.5) / len(draws)
        torch.autograd.backward(_loss(network, course.batch(draws[step])) / schedule.batch_tokens)
        nn.utils.clip_grad_norm_(optimizers[0].param_groups[0]["params"], 1.0, foreach=True)
        for optimizer in optimizers:
            pace = min(done / _WARM_UP, 1 - done)
            optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * pace
            optimizer.step()
            optimizer.zero_grad()
        if checkpoint and ((step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == len(draws)):
            partial = checkpoint.with_suffix(".partial")
            torch.save((step + 1, [part.state_dict() for part in parts]), partial)
            partial.replace(checkpoint)
    network.eval()


def _optimizers(network: Network, schedule: Schedule) -> list[torch.optim.Optimizer]:
    tables = {}
    if network.encoder is not None:
        tables[network.encoder.words.weight] = schedule.word_rate
    if network.ngrams is not None:
        tables[network.ngrams.weight] = schedule.ngram_rate
    dense = [parameter for parameter in network.parameters() if parameter not in tables]
    return [
        torch.optim.AdamW(dense, schedule.rate, weight_decay=0.01, fused=True),
        *(torch.optim.SparseAdam([table], rate) for table, rate in tables.items()),
    ]


def _loss(network: Network, batch: Batch) -> Tensor:
    sentiment, tokens = network(batch)
    loss = _SENTIMENT_WEIGHT * sentiment_loss(sentiment, batch.sentiment, batch.neutral_weights)
    if tokens is not None:
        loss = loss + token_loss(tokens, batch.targets) + syntax_loss(tokens, batch.targets)
    return loss
