import time

import pytest

from tests.support.site import Site
from tests.support.table import DAY, Table, event


@pytest.fixture
def table():
    """Three products. The phone's battery was liked last week, and has just turned bad."""
    now = time.time()
    table = Table(partitions=4, now=now)
    table.fold([event(f"old{n}", "+battery", at=now - 8 * DAY) for n in range(80)])
    table.fold([event(f"new{n}", "-battery", "+screen", label="-", at=now) for n in range(30)])
    table.fold([event(n, "+strap", "0screen", entity="watch", at=now) for n in range(12)])
    table.fold([event(1, entity="Café ☕", label=None, at=now)])
    return table


@pytest.fixture
def start_site():
    sites = []

    def start(*arguments, **options):
        sites.append(Site(*arguments, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.close()


@pytest.fixture
def site(table, start_site):
    return start_site(table)
