"""Memory and processes on Windows, through a job object. Files and network stay open."""

from typing import Any

import win32api
import win32job

from grader.core.execution import limits

_SET_QUOTA_AND_TERMINATE = 0x0101
_INTERPRETER = 256 * limits.MEGABYTE


def put_in_job(pid: int, more_memory: int) -> Any:
    """The job's handle. The process dies when it is closed, with the grader at the latest."""
    job = win32job.CreateJobObject(None, "")
    kind = win32job.JobObjectExtendedLimitInformation
    settings = win32job.QueryInformationJobObject(job, kind)
    settings["ProcessMemoryLimit"] = _INTERPRETER + limits.MEMORY + more_memory
    settings["BasicLimitInformation"]["ActiveProcessLimit"] = 1
    settings["BasicLimitInformation"]["LimitFlags"] = (
        win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | win32job.JOB_OBJECT_LIMIT_PROCESS_MEMORY
        | win32job.JOB_OBJECT_LIMIT_ACTIVE_PROCESS
    )
    win32job.SetInformationJobObject(job, kind, settings)
    win32job.AssignProcessToJobObject(
        job, win32api.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid)
    )
    return job
