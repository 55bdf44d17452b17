#!/bin/sh
# Tests the runner's own verdicts, on a corpus of three parts.
set -eu
python3 -c 'import tomllib' || exit 77
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/runner" "$scratch/corpus/stablehlo/verifier"
cp "$HLOREF_SOURCE_DIR"/tests/conformance/*.py "$scratch/runner"
cat >"$scratch/corpus/stablehlo/verifier/a.mlir" <<'END'
func.func private @valid()
// -----
func.func private @invalid(tensor<) // expected-error
// -----
func.func private @unsupported(tensor<i7>) // expected-error
END

# expect STATUS PATTERN SUITE LINE...: with the parts at those lines listed as known.
expect() {
    wanted=$1 pattern=$2 suite=$3
    shift 3
    for line; do
        printf '[[difference]]\nreason = "r"\nsuites = ["verifier"]\ncases = ["%s"]\n' \
            "corpus/stablehlo/verifier/a.mlir:$line"
    done >"$scratch/runner/known_differences.toml"
    status=0
    python3 "$scratch/runner/run.py" ./hloref "$scratch" "$suite" >"$scratch/out" || status=$?
    cat "$scratch/out"
    test "$status" = "$wanted"
    grep -q "$pattern" "$scratch/out"
}

expect 1 'FAIL .*a.mlir:5: invalid, but exit 3: line 5' verifier
expect 0 'verifier: 2 of 3' verifier 5
expect 1 'STALE .*a.mlir:3: .*agrees' verifier 3 5
expect 1 'STALE .*a.mlir:9: no such case' verifier 5 9
expect 1 'EMPTY' math

# A difference is not stale just because its repository was left out.
printf '[[difference]]\nreason = "r"\nsuites = ["verifier"]\ncases = ["%s", "%s"]\n' \
    corpus/stablehlo/verifier/a.mlir:5 corpus/mlir-hlo/b.mlir:1 >"$scratch/runner/known_differences.toml"
python3 "$scratch/runner/run.py" ./hloref "$scratch" verifier
