import json
import math
import re
import subprocess
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
import yaml

from reviewstream.streams.local_kafka import free_port
from tests.support import wait_for

pytestmark = pytest.mark.needs("prometheus", "promtool")

DEPLOY = Path(__file__).parents[2] / "deploy"
ALERTS = DEPLOY / "prometheus/alerts.yml"
RULES = yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]
PANELS = json.loads((DEPLOY / "grafana/dashboard.json").read_text())["panels"]
TRAFFIC = [
    {"text": "The screen is great and the service is excellent.", "rating": 5},
    {"text": "The battery is terrible and the price is awful.", "rating": 5},
    b"not JSON",
] * 5


@pytest.mark.parametrize("command", ["check config prometheus.yml", "test rules alerts.test.yml"])
def test_promtool(command):
    subprocess.run(["promtool", *command.split()], cwd=ALERTS.parent, check=True)


def test_every_rule_has_a_unit_test():
    tested = re.findall(r"- alertname: (\w+)", ALERTS.with_name("alerts.test.yml").read_text())
    assert sorted(tested) == sorted(rule["alert"] for rule in RULES)


@pytest.fixture
def has_data(serve, tmp_path):
    """Asks a real Prometheus, which scrapes a real worker, whether a query gives a number."""
    targets = [{"targets": [f"127.0.0.1:{serve().port}"]}]
    config = {
        "global": {"scrape_interval": "500ms"},
        "scrape_configs": [{"job_name": "reviewstream", "static_configs": targets}],
    }
    (tmp_path / "prometheus.yml").write_text(yaml.safe_dump(config))
    address = f"127.0.0.1:{free_port()}"

    def has_data(query):
        query = query.replace("$__rate_interval", "5m").replace("$job", "reviewstream")
        try:
            with urlopen(f"http://{address}/api/v1/query?{urlencode({'query': query})}") as answer:
                series = json.load(answer)["data"]["result"]
        except OSError:
            return False
        return any(math.isfinite(float(one["value"][1])) for one in series)

    flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    command = ["prometheus", *flags, f"--web.listen-address={address}"]
    with subprocess.Popen(command, cwd=tmp_path) as prometheus:
        yield has_data
        prometheus.kill()


def test_every_query_has_data_from_a_live_worker(has_data, client, prefix):
    wait_for(lambda: has_data("reviewstream_reviews_total"))
    queries = [target["expr"] for panel in PANELS for target in panel.get("targets", ())]
    queries += {name for rule in RULES for name in re.findall(r"reviewstream_\w+", rule["expr"])}

    def all_answered():
        client.send(f"{prefix}.raw", TRAFFIC)
        queries[:] = [query for query in queries if not has_data(query)]
        print(queries)
        return not queries

    assert len(queries) > 20
    wait_for(all_answered, interval=0.5)
