# shellcheck shell=bash
# `./dev portability`: every build and instruction set must give the bits of gcc's generic kernels.

portability_folder=build/portability
arm_packages=(libc6-dev libgcc-s1 libsleef-dev libopenblas-pthread-dev libmpfr-dev libjansson-dev
    libminizip-dev zlib1g-dev)

# Unpacks Debian's arm64 libraries into FOLDER. apt keeps its state there too, not on the host.
fetch_arm_libraries() {
    local sysroot=$1 state=$1/apt package
    [[ -f $sysroot/unpacked ]] && return
    is_debian_12 || fail "the Arm build takes its libraries from Debian 12's archive"
    say "unpacking arm64 builds of ${arm_packages[*]} into $sysroot"
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state"
        -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" install --download-only --yes --no-install-recommends "${arm_packages[@]}"
    for package in "$state"/archives/*.deb; do
        dpkg --extract "$package" "$sysroot"
    done
    touch "$sysroot/unpacked"
}

# build_variant NAME [CONFIGURE_OPTION...]
build_variant() {
    configure_in "$portability_folder/$1" --enable-werror --disable-shared --enable-static "${@:2}"
    make_in "$portability_folder/$1" hloref tests/kernels/digest
}

# compare_variant NAME [EMULATOR...]: adds to the caller's `differences`.
compare_variant() {
    local folder=$portability_folder/$1 reference=$portability_folder/gcc/generic.digest isas isa
    isas=$("${@:2}" "$folder/tests/kernels/digest")
    for isa in $isas; do
        "${@:2}" "$folder/tests/kernels/digest" "$isa" >"$folder/$isa.digest"
        if diff "$reference" "$folder/$isa.digest"; then
            echo "$1 $isa: $(wc -l <"$reference") digests agree"
        else
            differences+=("$1/$isa/kernels")
        fi
        "${@:2}" "$folder/hloref" check --isa "$isa" tests/programs | sed "s/^/$1 $isa: /" ||
            differences+=("$1/$isa/programs")
    done
}

compare_builds() {
    local compiler differences=() sysroot=$PWD/$portability_folder/sysroot
    local libraries=$sysroot/usr/lib/aarch64-linux-gnu
    for compiler in gcc clang; do
        build_variant $compiler CC=$compiler
        compare_variant $compiler
    done

    fetch_arm_libraries "$sysroot"
    # The package's link is absolute, so the linker would fall back on the static library.
    ln -sf ../../../lib/aarch64-linux-gnu/libm.so.6 "$libraries/libm.so"
    PKG_CONFIG_SYSROOT_DIR=$sysroot build_variant arm --host=aarch64-linux-gnu \
        CC="aarch64-linux-gnu-gcc --sysroot=$sysroot" \
        PKG_CONFIG_LIBDIR="$libraries/pkgconfig:$libraries/openblas-pthread/pkgconfig"
    compare_variant arm qemu-aarch64 -L "$sysroot" -E LD_LIBRARY_PATH="$libraries/openblas-pthread"
    if ((${#differences[@]})); then
        fail "these differ: ${differences[*]}"
    fi
}
