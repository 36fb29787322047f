"""Times as Moodle, Gradescope, spreadsheets and people write them."""

import re
from collections.abc import Callable, Mapping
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
_JOINING_WORDS = {
    "at",
    "of",
    "the",
    "st",
    "nd",
    "rd",
    "th",
    "г",
    "года",
    "в",
    "р",
    "року",
    "о",
    "об",
}
_WORD = re.compile(r"[^\W\d]+|[^\w\s,./-]+")


def parse_time(text: str, *, strict: bool = True) -> datetime:
    """Naive unless `text` names a zone; a date alone means its end. ValueError says what is off.

    Every word must be understood, or "noon" and "PST" would be dropped. `strict=False` passes over
    unknown words, for what a platform wrote: a site may have its own names for the weekdays.
    """
    text, zone = _take_zone(" ".join(re.sub("['’ʼ]", "", text.casefold()).split()))
    text, clock = _take_clock(text)
    day = _date(text)
    if strict:
        _require_known_words(text, day)
    return datetime.combine(day, clock, zone)


def _require_known_words(text: str, day: date) -> None:
    for word in _WORD.findall(text):
        if word in _months() or word in _JOINING_WORDS:
            continue
        if word not in _weekdays():
            raise ValueError(
                f"{word!r} is not understood; write a time like 12:00, "
                "and a time zone like Europe/Kyiv or +02:00"
            )
        if _weekdays()[word] != day.weekday():
            raise ValueError(f"{day} is a {day:%A}")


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
    if hour > 23 or (match["am"] and hour > 12):
        raise ValueError(f"{match[0].strip()!r} is no time of day")
    if match["am"] or match["pm"]:  # Moodle's Ukrainian writes 21:30 PM
        hour = hour % 12 + (12 if match["pm"] or hour > 12 else 0)
    rest = f"{text[: match.start()]} {text[match.end() :]}"
    return rest, time(hour, int(match["minute"]), int(match["second"] or 0))


def _date(text: str) -> date:
    numbers = re.findall(r"\d+", text)
    named = [_months()[word] for word in _WORD.findall(text) if word in _months()]
    if len(numbers) + len(named) != 3 or len(named) > 1 or max(map(len, numbers)) > 4:
        raise ValueError("it needs a day, a month and a year, like 2027-01-11 23:59")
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

    return _in_every_form(get_month_names) | {"sept": 9}


@cache
def _weekdays() -> dict[str, int]:
    from babel.dates import get_day_names

    return _in_every_form(get_day_names)


def _in_every_form(names: Callable[..., Mapping[int, str]]) -> dict[str, int]:
    return {
        re.sub("[.'’ʼ]", "", name.casefold()): number
        for language in LANGUAGES
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in names(width, context, language).items()
    }
