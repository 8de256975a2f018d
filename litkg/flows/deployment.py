"""prefect.yaml, and the values that it takes from the settings."""

from pathlib import Path
from typing import Any

from prefect.client.schemas.schedules import CronSchedule
from pydantic import ValidationError
from tzlocal import get_localzone_name

from litkg.errors import InputError
from litkg.runs.timetable import expect_nights
from litkg.settings import Settings, settings_file

POOL = "litkg"
NIGHTLY = "litkg-nightly/scheduled"


def prefect_file() -> Path:
    """A wheel holds the file inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    packed = package / "prefect.yaml"
    return packed if packed.exists() else package.parent / "prefect.yaml"


def schedule_of(settings: Settings) -> CronSchedule:
    cron, timezone = settings.nightly.cron, settings.nightly.timezone or get_localzone_name() or "UTC"
    try:
        return CronSchedule(cron=cron, timezone=timezone)
    except ValidationError as error:
        if error.errors()[0]["loc"] == ("cron",):
            raise InputError(f"'{cron}' is not a cron schedule, such as '0 2 * * *'") from None
        raise InputError(f"'{timezone}' is not a time zone, such as Asia/Shanghai") from None


def describe() -> dict[str, Any]:
    """The build step of prefect.yaml. The server stores its result, so the Neo4j variables stay with the worker.

    From now on `litkg status` expects the nights of this schedule.
    """
    settings = Settings()
    schedule = schedule_of(settings)
    expect_nights(settings.home, schedule.cron, str(schedule.timezone))
    environment = {"LITKG_HOME": str(settings.home), "LITKG_INBOX": str(settings.inbox)}
    if file := settings_file():
        environment["LITKG_CONFIG"] = str(file)
    return {
        "folder": str(Path.cwd()),
        "environment": {**environment, "DO_NOT_TRACK": "1", "PREFECT_LOGGING_EXTRA_LOGGERS": "litkg"},
        "cron": schedule.cron,
        "timezone": schedule.timezone,
    }
