import os
import subprocess
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from reviewstream.schemas.settings import load_settings

DEPLOY = Path(__file__).parents[2] / "deploy"
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())


def manifests(name):
    return {
        one["kind"]: one for one in yaml.safe_load_all((DEPLOY / "kubernetes" / name).read_text())
    }


WORKERS, SCALING = manifests("workers.yaml"), manifests("autoscaling.yaml")


@pytest.mark.needs("docker-compose")
def test_compose_accepts_the_file_once_its_secrets_are_given():
    def config(**secrets):
        # Debian's Compose is older than the `name` key.
        file = yaml.safe_dump({key: value for key, value in COMPOSE.items() if key != "name"})
        command = ["docker-compose", "--file", "-", "config", "--quiet"]
        env = {"PATH": os.environ["PATH"], **secrets}
        return subprocess.run(command, input=file.encode(), cwd=DEPLOY, env=env).returncode

    assert config(API_TOKEN="a", GRAFANA_PASSWORD="b") == 0
    assert config(GRAFANA_PASSWORD="b") != 0


def test_compose_mounts_what_exists_and_publishes_on_loopback_only():
    for service in COMPOSE["services"].values():
        assert all(port.startswith("127.0.0.1:") for port in service["ports"])
        for source, *_ in (volume.split(":") for volume in service.get("volumes", ())):
            assert source in COMPOSE["volumes"] or (DEPLOY / source).exists()
    assert load_settings(environ=COMPOSE["services"]["worker"]["environment"]).api_token


@pytest.mark.parametrize("kind", WORKERS)
def test_kubernetes_schemas(kind):
    kubernetes_validate.validate(WORKERS[kind], "1.34", strict=True)


def test_the_autoscaler_watches_what_the_workers_read():
    (container,) = WORKERS["Deployment"]["spec"]["template"]["spec"]["containers"]
    environ = WORKERS["ConfigMap"]["data"] | {one["name"]: "set" for one in container["env"]}
    settings = load_settings(environ=environ)
    scaler = SCALING["ScaledObject"]["spec"]
    (trigger,) = scaler["triggers"]
    assert (trigger["metadata"]["topic"],) == settings.sources
    assert environ[trigger["metadata"]["consumerGroupFromEnv"]] == settings.prefix
    assert scaler["maxReplicaCount"] <= settings.partitions
