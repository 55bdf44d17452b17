"""Times contenders in alternating rounds, so that a machine's drift hits them all alike."""

import functools
import math
import statistics
import time

BATCH_SECONDS = 0.02
# Lets the threads of the contender before stop spinning.
PAUSE_SECONDS = 0.003
# The keywords of every run of hloref, from the command line.
SETTINGS = {}


def runner(module, arrays, **keywords):
    return functools.partial(module.run, *arrays, **SETTINGS, **keywords)


def time_batch(call, repeats):
    start = time.perf_counter()
    for _ in range(repeats):
        call()
    return (time.perf_counter() - start) / repeats


def race(contenders, rounds):
    """Gives the median seconds per call of each contender, by name."""
    repeats = {}
    for name, call in contenders.items():
        is_long = time_batch(call, 1) > 10 * BATCH_SECONDS
        repeats[name] = 1 if is_long else math.ceil(BATCH_SECONDS / time_batch(call, 2))
    samples = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, call in contenders.items():
            time.sleep(PAUSE_SECONDS)
            if repeats[name] > 1:
                call()
            samples[name].append(time_batch(call, repeats[name]))
    return {name: statistics.median(times) for name, times in samples.items()}


def figure(value):
    """Three significant digits, with no exponent."""
    if value is None or isinstance(value, str):
        return value or "-"
    if value <= 0:
        return "0"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(value)))}f}"


def print_table(title, columns, rows):
    """Prints Markdown, each row as soon as it is measured. Returns the rows."""
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")
    kept = []
    for row in rows:
        kept.append(row)
        print(f"| {row[0]} | {' | '.join(figure(cell) for cell in row[1:])} |", flush=True)
    return kept


def print_summary(what, ratios):
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(f"\n{what}: geometric mean {figure(mean)}, least {figure(min(ratios))}.")
