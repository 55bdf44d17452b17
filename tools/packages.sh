# shellcheck shell=bash disable=SC2034
# What ./dev needs from the system, by Debian's names, and how it gets what is missing.

build_packages=(gcc libc6-dev make autoconf automake libtool pkg-config
    libsleef-dev libopenblas-dev libmpfr-dev libjansson-dev libminizip-dev zlib1g-dev)
test_packages=(g++ check libflint-arb-dev python3)
python_packages=(python3 python3-dev python3-venv)
lint_packages=(git clang-format clang-tidy shellcheck python3-venv)

say() {
    echo "dev: $*" >&2
}

fail() {
    say "$@"
    exit 1
}

# Shows the output only of a command that fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        fail "this failed: $*"
    }
}

has_header() {
    echo "#include <$2>" | $1 -E -
}

python_headers() {
    python3 -c 'import sysconfig; print(sysconfig.get_path("include"))'
}

# Asks for the thing itself, so that a copy from another source or another system counts.
is_present() {
    case $1 in
    gcc) command -v cc ;;
    libc6-dev) has_header cc stdio.h ;;
    libtool) command -v libtoolize ;;
    libsleef-dev) pkg-config sleef ;;
    libopenblas-dev) pkg-config openblas ;;
    libmpfr-dev) pkg-config mpfr ;;
    libjansson-dev) pkg-config jansson ;;
    libminizip-dev) pkg-config minizip ;;
    zlib1g-dev) pkg-config zlib ;;
    check) pkg-config check ;;
    libflint-arb-dev) has_header cc arb.h ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir)/libclang_rt.fuzzer*" ;;
    python3-dev) test -f "$(python_headers)/Python.h" ;;
    python3-venv) python3 -c 'import ensurepip' ;;
    gcc-aarch64-linux-gnu) command -v aarch64-linux-gnu-gcc ;;
    libc6-dev-arm64-cross) has_header aarch64-linux-gnu-gcc gnu/stubs-lp64.h ;;
    qemu-user) command -v qemu-aarch64 ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

is_debian_12() {
    grep -qsx 'ID=debian' /etc/os-release && grep -qx 'VERSION_ID="12"' /etc/os-release
}

# require PACKAGE...
require() {
    local package missing=() as_root=()
    for package in "$@"; do
        is_present "$package" || missing+=("$package")
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    is_debian_12 || fail "install what Debian calls ${missing[*]}, then try again"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing ${missing[*]} with ${as_root[*]:+sudo }apt-get"
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}
