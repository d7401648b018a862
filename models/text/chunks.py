"""Finds the chunks between a text's spaces, and numbers them without making a string of each."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from reviewstream.models.arrays import Ints

_KEY_BYTES = 16
_SLOT_BITS = 18
_LOWER_CASE = np.uint8(0x20)
_SCATTER = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
_NOT_ASCII = np.uint64(0x8080808080808080)
# For each length, the bits of a key's two halves that hold the chunk. A longer chunk gets none.
_KEPT = np.vstack((np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1), np.zeros(_KEY_BYTES)))
_MASKS = (_KEPT * 255).astype(np.uint8).view(np.uint64).T.copy()


class Chunks:
    """Where each chunk of a text starts and ends, and how many line breaks come before it."""

    def __init__(self, text: str) -> None:
        self.text = text
        padded = f" {text}{' ' * _KEY_BYTES}".encode("utf-32-le", "surrogatepass")
        codes = np.minimum(np.frombuffer(padded, np.uint32), 255).astype(np.uint8)
        is_space = codes <= ord(" ")
        is_letter = (codes | _LOWER_CASE) - np.uint8(ord("a")) < 26
        is_mark = (codes == ord(".")) | (codes == ord(",")) | (codes == ord("!"))
        # "Good", "good" and "good," share one chunk, which more than halves the distinct ones.
        self._codes = (codes | is_letter * _LOWER_CASE)[1:]
        is_cut = is_letter[:-2] & is_mark[1:-1] & is_space[2:]
        self.starts = np.flatnonzero(is_space[:-2] & ~is_space[1:-1] | is_cut)
        self.ends = np.flatnonzero(~is_space[:-2] & is_space[1:-1] | is_cut)
        breaks = np.flatnonzero((self._codes == ord("\n")) | (self._codes == ord("\r")))
        firsts = np.searchsorted(self.starts, breaks)
        self.lines = np.bincount(firsts, minlength=len(self.starts) + 1)[:-1].cumsum()

    def keys(self) -> list[NDArray[np.uint64]]:
        """Each chunk's bytes as two numbers, with 255 for any character past Latin-1."""
        eights = np.ndarray(len(self._codes) - 7, np.uint64, self._codes, strides=(1,))
        lengths = np.minimum(self.ends - self.starts, _KEY_BYTES + 1)
        return [eights[self.starts + 8 * half] & _MASKS[half].take(lengths) for half in (0, 1)]


class ChunkCache:
    """Remembers the numbers of short ASCII chunks, which most are, in arrays."""

    def __init__(self) -> None:
        # A row holds a key's two halves and its number. No chunk has the key of an empty row.
        self._rows = np.full((2**_SLOT_BITS, 3), 1, np.uint64)

    def numbers(self, chunks: Chunks, number_of: Callable[[str], int]) -> Ints:
        """What `number_of` gives for each chunk. That must not depend on a chunk's case."""
        low, high = chunks.keys()
        slots = ((low * _SCATTER[0] + high * _SCATTER[1]) >> np.uint64(64 - _SLOT_BITS)).view(
            np.int64
        )
        rows = self._rows.take(slots, axis=0)
        numbers: Ints = rows[:, 2].astype(np.intp)

        missed = np.flatnonzero((rows[:, 0] != low) | (rows[:, 1] != high))
        text = chunks.text
        places = zip(chunks.starts[missed].tolist(), chunks.ends[missed].tolist(), strict=True)
        numbers[missed] = [number_of(text[start:end]) for start, end in places]
        # Only a key that holds the whole of an ASCII chunk stands for that chunk alone.
        new = missed[(low[missed] != 0) & ((low[missed] | high[missed]) & _NOT_ASCII == 0)]
        new = new[np.unique(slots[new], return_index=True)[1]]
        self._rows[slots[new]] = np.stack((low[new], high[new], numbers[new].view(np.uint64)), 1)
        return numbers
