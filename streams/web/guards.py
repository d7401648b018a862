"""Who may read review data, and how a refusal or an error is worded."""

import hmac
from contextlib import suppress
from ipaddress import ip_address
from typing import Final

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, LooseHeaders, Middleware
from msgspec import json

from reviewstream.agents.answers.answers import UnknownEntityError
from reviewstream.agents.answers.selection import BadQuestionError
from reviewstream.schemas.answers import Problem
from reviewstream.streams.web.cluster import UnavailableError

_GUARDED: Final = ("/api/", "/internal/")
_SAFETY_HEADERS: Final = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def access_guard(host: str, token: str | None) -> Middleware:
    """With a token, review data needs it. Without one, it is served on loopback only."""

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not request.path.startswith(_GUARDED):
            return await handler(request)
        if token:
            scheme, _, given = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
            offered = given.strip().encode(errors="replace")
            if scheme.lower() != "bearer" or not hmac.compare_digest(offered, token.encode()):
                message = "Review data needs the api_token, sent as `Authorization: Bearer TOKEN`."
                return _problem(401, message, {hdrs.WWW_AUTHENTICATE: "Bearer"})
        # The Host header counts too, or any web site could point its own name at this port.
        elif not (_is_loopback(host) and _names_loopback(request)):
            return _problem(403, "Beyond loopback, review data needs the setting api_token.")
        return await handler(request)

    return guard


@web.middleware
async def explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except BadQuestionError as error:
        return _problem(400, str(error))
    except UnknownEntityError as error:
        return _problem(404, str(error))
    except UnavailableError as error:
        return _problem(503, f"{error} Try again in a moment.", {hdrs.RETRY_AFTER: "1"})
    except web.HTTPClientError as error:
        allow = {hdrs.ALLOW: error.headers[hdrs.ALLOW]} if hdrs.ALLOW in error.headers else {}
        return _problem(error.status, f"{error.reason}. /openapi.json describes the API.", allow)


async def add_safety_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_SAFETY_HEADERS)
    private = request.path.startswith(_GUARDED)
    response.headers[hdrs.CACHE_CONTROL] = "no-store" if private else "no-cache"


def _names_loopback(request: web.Request) -> bool:
    try:
        return _is_loopback(request.url.host or "")
    except ValueError:
        return False


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _problem(status: int, message: str, headers: LooseHeaders | None = None) -> web.Response:
    return web.json_response(body=json.encode(Problem(message)), status=status, headers=headers)
