"""Emoji and emoticons whose sentiment is plain. The lists are model-labelled."""

from typing import Final

POSITIVE_FACES: Final = (
    *"😀😃😄😁😆😊🙂😇🥰😍🤩😘😗😚😙😋😎🤗🥳😻😺😸☺😌🤤❤🧡💛💚💙💜🤍💕💞💓💗💖💘💝❣♥",
    *"👍👌👏🙌💪🤘🫶💯🎉🎊🌟⭐✨🏆🥇🔥💐",
    *(":)", ";)", "=)", ":d", "=d", ";d", ":]", "=]", ":')", ":*", "<3", "^^", "^_^", "^.^"),
)
NEGATIVE_FACES: Final = (
    *"😞😔😟😕🙁☹😣😖😫😩😢😭😤😠😡🤬😨😰😥😓🙄😒😑😧😦🤢🤮🤕👿😾😿",
    *"💔👎🖕🤦💩🚮🤡😬🥱",
    *(":(", "=(", ";(", ":[", "=[", ":'(", ":/", "=/", ":\\", "</3", "-_-", ">_<", ">.<"),
)
PLAIN_FACES: Final = tuple(
    "👩👨🧑👶📦📱💻📷🎧🚗🚌🚚🚆✈🏠🏨🏢🍕🍔🍜🍎☕🐶🐱📅⏰📍📌📞🔑🛒🎬📚⚽🎵🌍🌧👉👇👀➡🔧🧳"
)
