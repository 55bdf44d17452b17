"""Fuzzes XLA or IREE on a Dask cluster. Run it again to resume.

Without an address it starts a local cluster. The workers need hloref and the compiler installed,
but no shared file system.
"""

# requires: distributed==2026.11.0 jax==0.10.2

import argparse

import hloref
from distributed import Client


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", nargs="?", help="of a Dask scheduler")
    parser.add_argument("--backend", choices=hloref.backends.BY_NAME, default="xla")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--out", default="build/dask_fuzz")
    options = parser.parse_args()
    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with Client(options.address, **({} if options.address else local)) as client:
        findings = hloref.fuzz(
            hloref.backends.BY_NAME[options.backend],
            options.out,
            count=options.count,
            executor=client.get_executor(),
            open_tasks=2 * sum(client.nthreads().values()),
            timeout=60,  # so that a crash of the compiler does not take a worker with it
            threads=1,
        )
    for finding in findings:
        print(f"{finding.folder}: {finding.cause}")
    print(f"{len(findings)} findings; see {options.out}/findings.html")


if __name__ == "__main__":
    main()
