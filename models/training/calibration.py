"""Makes a network's probabilities match how often it is right."""

import numpy as np
import torch

from reviewstream.models.heads import NEUTRAL
from reviewstream.models.training.course import Course
from reviewstream.models.training.losses import sentiment_loss
from reviewstream.models.training.network import Network


def calibrate(network: Network, held_out: Course) -> None:
    """Fits one temperature and one offset for neutral, and folds them into the last layer."""
    batch = held_out.batch(np.flatnonzero(held_out.sizes))
    with torch.no_grad():
        logits, _ = network(batch)
    scale, offset = torch.ones(1, requires_grad=True), torch.zeros(1, requires_grad=True)
    is_neutral = torch.arange(logits.shape[1]) == NEUTRAL
    optimizer = torch.optim.Adam([scale, offset], 0.02)
    for _ in range(300):
        optimizer.zero_grad()
        calibrated = scale * logits + offset * is_neutral
        torch.autograd.backward(sentiment_loss(calibrated, batch.sentiment, batch.neutral_weights))
        optimizer.step()
    with torch.no_grad():
        network.scores.weight.mul_(scale)
        network.scores.bias.mul_(scale).add_(offset * is_neutral)
