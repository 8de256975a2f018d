"""When a home's nights are due, so that `litkg status` can tell that they have stopped without asking Prefect."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from croniter import croniter
from pydantic import BaseModel, Field, ValidationError

from litkg.files import replacing
from litkg.runs.attempts import last_night_started

# A night may begin late by the time between two nights, within these bounds.
_LEAST_DELAY, _MOST_DELAY = timedelta(minutes=1), timedelta(minutes=15)
# Nights wait for one that is still at work. One that has kept them waiting for this long is stuck.
_DELAY_BEHIND_A_WRITER = timedelta(days=1)


class Timetable(BaseModel):
    cron: str
    timezone: str
    since: datetime = Field(default_factory=lambda: datetime.now(UTC))
    failure: str | None = None  # what ended `litkg schedule`, if it was no signal

    def missed_night(self, last_started: datetime | None, now: datetime) -> datetime | None:
        """When the first night that should have begun by now was due, if there is one."""
        after = max(self.since, last_started or self.since)
        times = croniter(self.cron, after.astimezone(ZoneInfo(self.timezone)))
        due, following = times.get_next(datetime), times.get_next(datetime)
        return due if now > due + min(max(following - due, _LEAST_DELAY), _MOST_DELAY) else None


def _path(home: Path) -> Path:
    return home / "schedule.json"


def read_timetable(home: Path) -> Timetable | None:
    try:
        return Timetable.model_validate_json(_path(home).read_bytes())
    except (OSError, ValidationError):
        return None


def expect_nights(home: Path, cron: str, timezone: str, failure: str | None = None) -> None:
    """Record the schedule. Starting the same one again keeps its first date, or restarts would hide missed nights."""
    new, old = Timetable(cron=cron, timezone=timezone, failure=failure), read_timetable(home)
    if old and (old.cron, old.timezone) == (cron, timezone):
        new.since = old.since
    with replacing(_path(home)) as draft:
        draft.write_text(new.model_dump_json(), encoding="utf-8")


def schedule_problem(home: Path, writer: str | None) -> str | None:
    """Why the nights of this home cannot be relied on, or None if they are on time or were never scheduled."""
    if not (timetable := read_timetable(home)):
        return None
    advice = f"Start `litkg schedule`, or delete {_path(home)} if the schedule was given up"
    if timetable.failure:
        return f"the schedule has stopped: {timetable.failure}. {advice}"
    now = datetime.now(UTC)
    if writer:
        now, advice = now - _DELAY_BEHIND_A_WRITER, "If the process that is writing now is stuck, stop it"
    if due := timetable.missed_night(last_night_started(home), now):
        return f"the nights have stopped: one was due at {due:%Y-%m-%d %H:%M} ({timetable.timezone}). {advice}"
    return None
