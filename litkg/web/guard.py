"""What every request passes first: its host, its origin, its token and the size of its body."""

import base64
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from litkg.settings import Settings
from litkg.text.spelling import make_id
from litkg.web.problems import problem

BODY_BYTES, UPLOAD_BYTES = 4 << 20, 256 << 20
UPLOAD_PATH = "/add/preview"
_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}
_SIGN_IN = (
    "This needs the token. Open the link that `litkg serve` printed. 需要令牌：请打开 litkg serve 启动时给出的链接。"
)


def token_of(settings: Settings) -> str:
    """The setting's, or else one that is made once and kept in the home."""
    if settings.serve.token:
        return settings.serve.token.get_secret_value()
    path = settings.home / "token"
    if not path.exists() or not path.read_text().strip():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(secrets.token_urlsafe(24))
    return path.read_text().strip()


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._token = app, token_of(settings)
        self._hosts = {"localhost", "127.0.0.1", "::1", *map(str.lower, (settings.serve.host, *settings.serve.hosts))}
        self._cookie = make_id("litkg-", str(settings.home))  # a browser sends a host's cookies to all its ports

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit, size = UPLOAD_BYTES if scope["path"] == UPLOAD_PATH else BODY_BYTES, 0
        too_large = f"the body is larger than the limit of {limit >> 20} MB"

        async def limited() -> Message:
            nonlocal size
            message = await receive()
            if (size := size + len(message.get("body", b""))) > limit:
                raise HTTPException(413, too_large)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        answer = self._refusal(request)
        if not answer and float(request.headers.get("content-length", 0)) > limit:
            answer = problem(413, too_large)
        return await (answer or self._app)(scope, limited, with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers, host = request.headers, request.headers.get("host", "")
        if _parts(f"//{host}")[0] not in self._hosts:
            return problem(400, "unknown Host header: add the server's name to the setting serve.hosts")
        # Another site may link to a page, and no more.
        is_visit = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_visit
        if foreign or ("origin" in headers and _parts(headers["origin"])[1] != host.lower()):
            return problem(403, "requests from other sites are refused")
        if (
            request.method == "GET"
            and request.scope["path"] == "/"
            and self._is_token(request.query_params.get("token"))
        ):
            signed_in = RedirectResponse("/", 303)
            is_secure = "https" in (request.scope["scheme"], headers.get("x-forwarded-proto"))
            signed_in.set_cookie(self._cookie, self._token, max_age=30 * 86_400, httponly=True, secure=is_secure)
            return signed_in
        if self._is_token(request.cookies.get(self._cookie)) or self._is_token(
            _credential(headers.get("authorization"))
        ):
            return None
        refusal = problem(401, _SIGN_IN)
        refusal.headers["www-authenticate"] = 'Basic realm="litkg", charset="UTF-8"'
        return refusal

    def _is_token(self, given: str | None) -> bool:
        return bool(given and secrets.compare_digest(given.encode(errors="replace"), self._token.encode()))


def _parts(url: str) -> tuple[str | None, str | None]:
    """The host's name, and the same with its port."""
    with suppress(ValueError):
        return urlsplit(url).hostname, urlsplit(url).netloc.lower()
    return None, None


def _credential(authorization: str | None) -> str | None:
    """A bearer token, or the password of basic authentication."""
    scheme, _, value = (authorization or "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(value).decode().partition(":")[2]
    return value.strip() if scheme.lower() == "bearer" else None
