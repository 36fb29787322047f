"""Times as Moodle, Gradescope, spreadsheets and people write them."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

LANGUAGES = ("en", "uk", "ru")

_ZONE = re.compile(
    r"""(?: \s (?P<name>[a-z_]+(?:/[a-z][\w+-]*)+)
          | (?<=[\d\s]) (?:utc|gmt|z)
          | (?:\s(?:utc|gmt)? | (?<=:\d\d) | (?<=\.\d{3}) | (?<=\.\d{6}))
            (?P<sign>[+-]) (?P<hours>\d\d?) (?::?(?P<minutes>\d\d))? )$""",
    re.X,
)
_CLOCK = re.compile(
    r"""t?(?P<hour>\d\d?) : (?P<minute>\d\d) (?: :(?P<second>\d\d) (?:\.\d+)? )?
        \s* (?: (?P<am>a\.?m\b|дп) | (?P<pm>p\.?m\b|пп) )?""",
    re.X,
)


def parse_time(text: str) -> datetime:
    """Naive unless `text` names a zone; a date alone means its end. ValueError says what is off."""
    text, zone = _take_zone(" ".join(text.casefold().split()))
    text, clock = _take_clock(text)
    return datetime.combine(_date(text), clock, zone)


def _take_zone(text: str) -> tuple[str, tzinfo | None]:
    match = _ZONE.search(text)
    if not match:
        return text, None
    rest = text[: match.start()]
    if match["name"]:
        names = {name.casefold(): name for name in available_timezones()}
        if match["name"] not in names:
            raise ValueError("the time zone is unknown; write one like Europe/Kyiv or +02:00")
        return rest, ZoneInfo(names[match["name"]])
    if match["sign"]:
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        return rest, timezone(-offset if match["sign"] == "-" else offset)
    return rest, UTC


def _take_clock(text: str) -> tuple[str, time]:
    match = _CLOCK.search(text)
    if not match:
        return text, time(23, 59, 59)
    hour = int(match["hour"])
    if match["am"] or match["pm"]:  # Moodle's Ukrainian writes 21:30 PM
        hour = hour % 12 + (12 if match["pm"] or hour > 12 else 0)
    rest = f"{text[: match.start()]} {text[match.end() :]}"
    return rest, time(hour, int(match["minute"]), int(match["second"] or 0))


def _date(text: str) -> date:
    numbers = re.findall(r"\d+", text)
    words = re.findall(r"[^\W\d]+", text)
    named = [_months()[word] for word in words if word in _months()]
    if len(numbers) + len(named) != 3 or len(named) > 1 or max(map(len, numbers)) > 4:
        raise ValueError("it needs a day, a month and a year, like 2027-01-11 23:59")
    if words and not named:
        raise ValueError(f"{words[0]!r} is no month or time zone")
    if len(numbers[0]) == 4:
        year, *month, day = map(int, numbers)
    else:
        day, *month, year = map(int, numbers)
        if month and "." not in text:
            day, month[0] = _day_and_month(day, month[0])
    return date(year + 2000 if year < 100 else year, (named or month)[0], day)


def _day_and_month(first: int, second: int) -> tuple[int, int]:
    if first != second and max(first, second) <= 12:
        raise ValueError("either number could be the month; write it like 2027-01-11")
    return max(first, second), min(first, second)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.casefold().rstrip("."): number
        for language in LANGUAGES
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, context, language).items()
    }
