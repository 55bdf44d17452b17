#!/usr/bin/env bash
# Installs into a temporary folder, and uses that as docs/c-api.md says: through pkg-config, from C
# and from C++. It runs in the build folder.
set -euo pipefail
if [[ $(./libtool --features) == *"disable shared"* ]]; then
    echo "this build has no shared library"
    exit 77
fi
page=$HLOREF_SOURCE_DIR/docs/c-api.md
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

# The fenced blocks of one language.
blocks() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$page"
}

"$MAKE" --silent install DESTDIR="$stage" >"$stage/install.log" 2>&1 || fail "$(<"$stage/install.log")"
cd "$stage"
library=$(find "$stage" -name libhloref.so)
export LD_LIBRARY_PATH=${library%/*} PKG_CONFIG_PATH=${library%/*}/pkgconfig
export PKG_CONFIG_SYSROOT_DIR=$stage PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1
headers=$(dirname "$(find "$stage" -name hloref.h)")

objdump -p "$library" | grep -E 'SONAME +libhloref\.so\.[0-9]+$'

# Exactly what the installed headers declare is exported. AddressSanitizer adds markers of its own.
diff <(nm -D --defined-only "$library" | awk '$3 !~ /^__odr_asan/ { print $3 }' | sort) \
    <(cat "$headers"/*.h | tr '\n' ' ' | grep -oE 'HLOREF_API [^(;#]*\(' |
        grep -oE 'hloref_\w+\($' | tr -d '(' | sort)

for header in "$headers"/*.h; do
    for compiler in "cc -x c -std=c11" "c++ -x c++ -std=c++11"; do
        $compiler -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I"$headers/.." "$header"
    done
done

# A sanitised library needs its runtime in the program too.
read -ra compile <<<"$CC $CFLAGS -Wall -Wextra -Werror"
cc() { command "${compile[@]}" "$@"; }
c++() { command "${compile[@]}" "$@" -lstdc++; }
awk -F '`' '/^Save this as `/ { file = $2 }
    /^```/ { if (inside) file = ""; inside = !inside; next }
    inside && file { print >file }' "$page"
diff <(eval "$(blocks sh)") <(blocks text)

command=$(find "$stage" -type f -name hloref)
[[ $("$command" --version) == "hloref $(pkg-config --modversion hloref)" ]]

# The manual has every command and option.
manual=$(sed 's/\\-/-/g' "$(find "$stage" -name hloref.1)")
for name in $("$command" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    grep -qE "^\.SS hloref $name\b" <<<"$manual" || fail "hloref.1 lacks the command $name"
    for option in $("$command" "$name" --help | grep -oE -- '^ +--[a-z0-9-]+'); do
        grep -qE -- "$option\b" <<<"$manual" || fail "hloref.1 lacks $name's option $option"
    done
done
