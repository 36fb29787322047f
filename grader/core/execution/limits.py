"""What a submission may use."""

MEGABYTE = 1024 * 1024

CALL_SECONDS = 2.0  # of CPU time
# Less once the same code has been seen to hang, and least for edits of such code.
SECONDS_BY_PATIENCE = {"full": CALL_SECONDS, "brief": 0.2, "least": 0.08}
ENDLESS_SECONDS = 0.1  # a `while` loop that is far past its count is given this long in all
COMPILE_SECONDS = 10.0
STEP_SECONDS = 20.0
IDLE_FACTOR = 2  # a step may be asleep for this many times a call's CPU limit
STEP_WALL_SECONDS = 300.0

TOP_LEVEL_ROUNDS = 2000  # of loops and calls in a top-level statement, until a step needs more
SKIPPED_STATEMENTS = 5  # top-level ones that end a worker, before the whole load is given up
CANDIDATES = 2500  # edits that are proposed for one failing step

MEMORY = 384 * MEGABYTE  # beyond the interpreter and NumPy
RECURSION_DEPTH = 4000
THREADS = 64
OPEN_FILES = 64

FILE_SIZE = 16 * MEGABYTE
SCRATCH_SIZE = 32 * MEGABYTE
SCRATCH_ENTRIES = 2000

REPLY_SIZE = MEGABYTE // 4
STEP_REPLIES_SIZE = 2 * MEGABYTE
PRINTED_BYTES = 600
DETAIL_LENGTH = 300
