"""Where each of a review's fields is found in a user's record."""

from collections.abc import Mapping
from typing import Any, Final

from reviewstream.schemas.errors import ReviewstreamError, did_you_mean
from reviewstream.schemas.settings.declared import Preset, Settings

REVIEW_FIELDS: Final = (
    "text",
    "title",
    "id",
    "entity",
    "created_at",
    "rating",
    "domain",
    "lang",
    "metadata",
)
LABEL_FIELDS: Final = ("label", "aspects")

# A dot steps into an object or a list. Of paths joined by "|", the first with a value wins.
PRESETS: Final[dict[Preset, dict[str, str]]] = {
    "twitter": {
        "text": "retweeted_status.extended_tweet.full_text|retweeted_status.full_text"
        "|retweeted_status.text|extended_tweet.full_text|full_text|text",
        "id": "id_str|id",
    },
    "twitter-v2": {
        "text": "retweeted.note_tweet.text|retweeted.text"
        "|data.note_tweet.text|data.text|note_tweet.text|text",
        "id": "data.id|id",
        "entity": "matching_rules.0.tag",
        "created_at": "data.created_at|created_at",
        "lang": "data.lang|lang",
    },
    "bluesky": {
        "text": "commit.record.text|post.record.text|record.text|text",
        "id": "commit.cid|post.cid|cid",
        "created_at": "commit.record.createdAt|post.record.createdAt|record.createdAt|createdAt",
        "lang": "commit.record.langs.0|post.record.langs.0|record.langs.0|langs.0",
    },
    "mastodon": {
        "text": "reblog.content|content",
        "id": "uri|id",
        "lang": "reblog.language|language",
    },
    "amazon": {
        "text": "reviewText|review_body|text",
        "title": "summary|review_headline|title",
        "id": "review_id|reviewerID|user_id",
        "entity": "parent_asin|asin|product_id",
        "created_at": "unixReviewTime|timestamp|review_date",
        "rating": "overall|star_rating|rating",
        "domain": "product_category",
    },
    "yelp": {
        "id": "review_id|id",
        "entity": "business_id",
        "created_at": "date|time_created",
        "rating": "stars|rating",
    },
    "google-play": {
        "text": "comments.0.userComment.text|content|Review Text|text",
        "title": "Review Title|title",
        "id": "reviewId|Review Link|id",
        "entity": "appId|Package Name",
        "created_at": "comments.0.userComment.lastModified.seconds|at"
        "|Review Last Update Millis Since Epoch|date",
        "rating": "comments.0.userComment.starRating|score|Star Rating",
    },
}


def chosen_paths(settings: Settings) -> dict[str, list[str]]:
    """The paths that the preset and --field give. Any other field is found by its own name."""
    known = REVIEW_FIELDS + LABEL_FIELDS
    for name in settings.fields:
        if name not in known:
            raise ReviewstreamError(
                f"--field takes NAME=PATH, and a review has no {name!r}.{did_you_mean(name, known)}"
            )
    chosen = {**(PRESETS[settings.preset] if settings.preset else {}), **settings.fields}
    return {name: paths.split("|") if paths else [] for name, paths in chosen.items()}


class FieldMap:
    """Picks named fields out of a record."""

    def __init__(self, paths: Mapping[str, list[str]]) -> None:
        self._paths = [
            (name, path, path.split(".") if "." in path else ())
            for name, choices in paths.items()
            for path in choices
        ]
        self._follows_retweets = any(path.startswith("retweeted.") for _, path, _ in self._paths)

    def pick(self, record: Mapping[str, Any]) -> dict[str, Any]:
        if self._follows_retweets:
            record = {**record, "retweeted": _retweeted(record)}
        picked: dict[str, Any] = {}
        for name, path, steps in self._paths:
            if picked.get(name) in (None, ""):
                # A flattened export has the whole dotted path as one key.
                value = record.get(path)
                if value is None and steps:
                    value = _walk(record, *steps)
                if value is not None:
                    picked[name] = value
        return picked


def _walk(value: Any, *steps: str) -> Any:
    for step in steps:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


def _retweeted(record: Mapping[str, Any]) -> Any:
    """X's v2 API cuts a retweet's text short, and lists the whole original apart, by its id."""
    references = _walk(record, "data", "referenced_tweets")
    included = _walk(record, "includes", "tweets")
    if not isinstance(references, list) or not isinstance(included, list):
        return None
    wanted = next((_walk(one, "id") for one in references if _walk(one, "type") == "retweeted"), "")
    return next((tweet for tweet in included if _walk(tweet, "id") == wanted), None)
