"""What teacher and student both minimise. Each loss is a sum, for the caller to scale."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from reviewstream.models.heads import (
    ENTITY,
    NEGATIVE,
    NEUTRAL,
    OPINION,
    OUTSIDE,
    POLARITY,
    POSITIVE,
    TAG,
    TERM,
)
from reviewstream.models.training.lessons import ENTITY_CLASS, NO_TARGET, TAG_CLASS

_OPINION_WEIGHT = 0.3
_SYNTAX_WEIGHT = 0.3


def sentiment_loss(logits: Tensor, targets: Tensor, neutral_weights: Tensor) -> Tensor:
    """Cross-entropy in two parts: whether there is an opinion, and which way it points.

    Apart, the first can be weighed down for labels that have no true neutral class.
    """
    log_chances = logits.log_softmax(1)
    polar = [NEGATIVE, POSITIVE]
    log_opinion = log_chances[:, polar].logsumexp(1)
    presence = targets[:, NEUTRAL] * log_chances[:, NEUTRAL]
    presence = presence + targets[:, polar].sum(1) * log_opinion
    direction = targets[:, polar] * (log_chances[:, polar] - log_opinion[:, None])
    return -(neutral_weights * presence).sum() - direction.sum()


def token_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy of terms, their polarity and opinion words, over tokens with a target."""
    term, polarity, opinion = (logits[:, h].log_softmax(1) for h in (TERM, POLARITY, OPINION))
    in_neutral_term = term[:, OUTSIDE + 1 :].logsumexp(1) + polarity[:, NEUTRAL]
    no_target = torch.logaddexp(term[:, OUTSIDE], in_neutral_term)
    return -(
        (targets[:, TERM] * term).sum()
        + (targets[:, POLARITY] * polarity).sum()
        + (targets[:, NO_TARGET] * no_target).sum()
        + (targets[:, OPINION] * opinion).sum() * _OPINION_WEIGHT
    )


def syntax_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy of names and parts of speech, over tokens with a target."""
    classes = targets[:, [ENTITY_CLASS, TAG_CLASS]].long() - 1
    entity, tag = (
        cross_entropy(logits[:, head], known, ignore_index=-1, reduction="sum")
        for head, known in zip((ENTITY, TAG), classes.T, strict=True)
    )
    return _SYNTAX_WEIGHT * (entity + tag)
