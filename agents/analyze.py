"""The agent that turns raw records into stage events and dead letters."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterable, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from time import perf_counter

from reviewstream.agents.batch import Batch, Messages
from reviewstream.agents.outputs import Outputs, StageEvents, strip_text, without
from reviewstream.models import Analyzer
from reviewstream.schemas.events import Classified, Stage
from reviewstream.schemas.records import KafkaRecord, RecordReader, Rejected
from reviewstream.schemas.settings import Settings


@dataclass(frozen=True)
class Analyzed:
    """What became of one batch. Each record is classified, rejected or a tombstone."""

    records: Sequence[KafkaRecord]
    writes: list[Messages]
    classified: Sequence[Classified]
    rejected: Sequence[Rejected]
    tombstones: int
    left_out: Counter[Stage]
    tokens: int
    unknown_tokens: int
    seconds: dict[str, float]


class AnalyzeAgent:
    """Reads each batch once, with one call to the model, and reports it once it has committed."""

    def __init__(
        self,
        settings: Settings,
        analyzer: Analyzer,
        room: Mapping[str, int],
        report: Callable[[Analyzed], None],
    ) -> None:
        self._reader = RecordReader(settings)
        self._analyzer = analyzer
        self._outputs = Outputs(settings, room)
        self._report = report
        # Always the same one: the allocator keeps a batch's worth of memory for each thread.
        self._thread = ThreadPoolExecutor(1, "analyze")
        self._omit_text = settings.omit_text
        # Tokens and n-grams would give the text away.
        self._stages: set[Stage] = {"sentiment", *(() if settings.omit_text else settings.emit)}

    async def __call__(self, batches: AsyncIterable[Batch]) -> None:
        async for batch in batches:
            await self._handle(batch)

    async def _handle(self, batch: Batch) -> None:
        records = list(chain.from_iterable(batch.records.values()))
        if not records:
            await batch.commit([])  # Positions move past aborted records too.
            return
        # In a thread, so that heartbeats, the table and HTTP go on meanwhile.
        analyzed = await asyncio.wrap_future(self._thread.submit(self.analyze, records))
        if await batch.commit(analyzed.writes):
            self._report(analyzed)

    def analyze(self, records: Sequence[KafkaRecord]) -> Analyzed:
        started = perf_counter()
        read = self._reader.read(records)
        read_at = perf_counter()
        made = self._analyzer.process(read.reviews, self._stages)
        made_at = perf_counter()

        if self._omit_text:
            for event in made.classified:
                strip_text(event)
        stages: StageEvents = {
            "preprocessed": made.preprocessed,
            "features": made.features,
            "sentiment": made.classified,
        }
        writes, too_large = self._outputs.events(
            {stage: stages[stage] for stage in self._stages}, read.records
        )
        refused = too_large.pop("sentiment")
        rejected = read.rejected + [
            Rejected(read.records[index], "result_too_large", "over the topic's max.message.bytes")
            for index in sorted(refused)
        ]
        return Analyzed(
            records=records,
            writes=[*writes, self._outputs.dead_letters(rejected)],
            classified=without(made.classified, refused),
            rejected=rejected,
            tombstones=read.tombstones,
            left_out=Counter({stage: len(found - refused) for stage, found in too_large.items()}),
            tokens=made.tokens,
            unknown_tokens=made.unknown_tokens,
            seconds={"read": read_at - started, **made.seconds, "encode": perf_counter() - made_at},
        )
