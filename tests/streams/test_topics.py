import asyncio

import pytest
from aiokafka.admin import AIOKafkaAdminClient, NewPartitions
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import NodeNotReadyError
from msgspec.structs import replace

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.streams.topics import prepare_topics
from tests.support import wait_for


def cleanup_policy(client, topic):
    resource = ConfigResource(ConfigResourceType.TOPIC, topic, {"cleanup.policy": None})
    (response,) = client.admin("describe_configs", [resource])
    return response.resources[0][4][0][1]


def test_missing_topics_are_created_and_existing_ones_respected(kafka_settings, client, prefix):
    client.create(f"{prefix}.sentiment", partitions=3, max_message_bytes=50_000)
    shapes = asyncio.run(prepare_topics(kafka_settings))

    assert len(client.partitions(f"{prefix}.raw")) == 8
    assert shapes[f"{prefix}.table-changelog"].partitions == 3
    assert 49_000 < shapes[f"{prefix}.sentiment"].room < 50_000
    compacted = {topic for topic in shapes if cleanup_policy(client, topic) == "compact"}
    assert compacted == {f"{prefix}.aspects", f"{prefix}.table-changelog"}


def test_entities_keep_their_partitions_when_more_are_added(kafka_settings, client, prefix):
    topic = f"{prefix}.sentiment"
    asyncio.run(prepare_topics(kafka_settings))
    client.admin("create_partitions", {topic: NewPartitions(6)})
    wait_for(lambda: len(client.partitions(topic)) == 6)
    assert asyncio.run(prepare_topics(kafka_settings))[topic].partitions == 4


def test_a_broker_that_has_just_died_is_passed_over(kafka_settings, prefix, monkeypatch):
    describe, failures = AIOKafkaAdminClient.describe_configs, [NodeNotReadyError()] * 2

    async def at_first_on_a_dead_broker(admin, resources):
        if failures:
            raise failures.pop()
        return await describe(admin, resources)

    monkeypatch.setattr(AIOKafkaAdminClient, "describe_configs", at_first_on_a_dead_broker)
    assert asyncio.run(prepare_topics(kafka_settings))[f"{prefix}.sentiment"].partitions == 4
    assert not failures


def test_a_changelog_wider_than_its_source_is_refused(kafka_settings, client, prefix):
    client.create(f"{prefix}.table-changelog", partitions=5)
    with pytest.raises(ReviewstreamError, match="fewer partitions"):
        asyncio.run(prepare_topics(kafka_settings))


def test_an_output_cannot_be_a_source(kafka_settings, prefix):
    looped = replace(kafka_settings, source_topics=(f"{prefix}.sentiment",))
    with pytest.raises(ReviewstreamError, match="is an output"):
        asyncio.run(prepare_topics(looped))
