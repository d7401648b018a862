"""The aiohttp application: the API, its description and the page."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any, Final

from aiohttp import hdrs, web
from msgspec import DecodeError, json

from reviewstream.agents.answers.answers import Answers
from reviewstream.agents.answers.selection import BadQuestionError
from reviewstream.schemas.answers import Sentence
from reviewstream.streams.web.cluster import PEER_PATH, Cluster, Worker
from reviewstream.streams.web.guards import access_guard, add_safety_headers, explain_errors
from reviewstream.streams.web.openapi import openapi
from reviewstream.streams.web.parameters import parse
from reviewstream.streams.web.routes import Route, routes
from reviewstream.streams.web.spreadsheet import to_csv

_STATIC: Final = Path(__file__).with_name("static")


def create_app(worker: Worker, host: str, token: str | None) -> web.Application:
    """`host` is the address that the application will listen on."""
    cluster = Cluster(worker, token)
    api = routes(Answers(cluster.ask), worker.tables.settings.retention_days)

    async def analyze(request: web.Request) -> web.Response:
        try:
            sentence = json.decode(await request.read(), type=Sentence)
        except (DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BadQuestionError(f'The body must be {{"text": "..."}}. {error}') from None
        return _json(await worker.analyze(sentence.text))

    async def describe(_: web.Request) -> web.Response:
        return _json(openapi(api))

    async def page(_: web.Request) -> web.FileResponse:
        return web.FileResponse(_STATIC / "index.html")

    app = web.Application(middlewares=[explain_errors, access_guard(host, token)])
    app.add_routes(
        [
            *(web.get(f"/api/{route.name}", partial(_answer, route)) for route in api),
            web.post("/api/analyze", analyze),
            web.post(PEER_PATH, cluster.answer_peer),
            web.get("/openapi.json", describe),
            web.get("/", page),
            web.static("/static", _STATIC),
        ]
    )
    app.on_response_prepare.append(add_safety_headers)
    app.on_cleanup.append(lambda _: cluster.close())
    return app


async def _answer(route: Route[Any], request: web.Request) -> web.Response:
    query = parse(request.query, route.query)
    answer = await route.get(query)
    if not (route.rows and query.format == "csv"):
        return _json(answer)
    return web.Response(
        body=await asyncio.to_thread(to_csv, answer, route.rows),
        content_type="text/csv",
        charset="utf-8",
        headers={hdrs.CONTENT_DISPOSITION: f'attachment; filename="{route.name}.csv"'},
    )


def _json(answer: object) -> web.Response:
    return web.json_response(body=json.encode(answer))
