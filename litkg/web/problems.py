"""Errors as programs get them: RFC 9457's problem details, which Annif's clients expect too."""

from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from litkg.errors import InputError, StoreBusy, one_line


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str) -> JSONResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return JSONResponse(body.model_dump(), status, media_type="application/problem+json; charset=utf-8")


def described(error: Exception) -> tuple[int, str]:
    """The status and the message."""
    if isinstance(error, HTTPException):
        return error.status_code, one_line(Exception(error.detail))
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 400, one_line(Exception(f"{'.'.join(map(str, first['loc']))}: {first['msg']}"))
    return 400 if isinstance(error, InputError) else 409 if isinstance(error, StoreBusy) else 503, one_line(error)
