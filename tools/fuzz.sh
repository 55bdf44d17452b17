# shellcheck shell=bash
# `./dev fuzz`: runs libFuzzer on the targets in tests/fuzz, under AddressSanitizer and UBSan.

fuzz_folder=build/fuzz

# fuzz_target NAME SECONDS: the inputs that it has kept serve the next run too.
fuzz_target() {
    local options=(-max_total_time="$2" -timeout=60 -max_len=6000 -print_final_stats=1
        -entropic_scale_per_exec_time=1
        -artifact_prefix="$fuzz_folder/findings/$1-")
    [[ $1 == text || $1 == literal ]] && options+=(-dict="$fuzz_folder/corpus/words.dict")
    [[ $1 == hlo ]] && options+=(-dict="$fuzz_folder/corpus/hlo.dict")
    say "fuzzing $1 for $2 s; the log is $fuzz_folder/$1.log"
    if ! HLOREF_FUZZ_TARGET=$1 UBSAN_OPTIONS=print_stacktrace=1 "$fuzz_folder/tests/fuzz/fuzzer" \
        "${options[@]}" "$fuzz_folder/corpus/$1" >"$fuzz_folder/$1.log" 2>&1; then
        tail -n 60 "$fuzz_folder/$1.log"
        fail "$1 has a finding"
    fi
    grep '^Done' "$fuzz_folder/$1.log"
}

# fuzz [SECONDS [TARGET...]]
fuzz() {
    local target targets=("${@:2}")
    ((${#targets[@]})) || targets=(text literal array case program hlo safetensors bytecode export)
    configure_in "$fuzz_folder" --disable-shared --enable-static CC=clang \
        CFLAGS="-O1 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all"
    make_in "$fuzz_folder" tests/fuzz/fuzzer
    mkdir -p "$fuzz_folder/findings"
    python3 tests/fuzz/seeds.py "$fuzz_folder/corpus"
    for target in "${targets[@]}"; do
        fuzz_target "$target" "${1:-900}"
    done
}
