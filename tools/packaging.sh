# shellcheck shell=bash disable=SC2154
# ./dev wheel and ./dev packaging. Both work on a clone of HEAD, so that no stray file is packed.

packaging_tools=(build==1.6.1 auditwheel==6.8.2 patchelf==0.19.3.0 wheel==0.48.0 pip)
# The ends of the range that pyproject.toml claims: a Python, and what to install with the wheel.
oldest_claimed=(3.11 numpy==1.24.0 ml_dtypes==0.5.0)
newest_claimed=(3.15 jax==0.12.2 pytest==9.2.0)

# add_licences UNPACKED_WHEEL: the notices of the packages that auditwheel took libraries from.
add_licences() {
    local licences library name package
    licences=$(echo "$1"/*.dist-info)/licenses
    mkdir -p "$licences/texts"
    cp tools/bundled_libraries.txt "$licences/README.txt"
    for library in "$1"/hloref.libs/*; do
        name=$(sed -E 's/-[0-9a-f]{8}\././' <<<"${library##*/}")
        package=$(dpkg --search "*/$name" | sed -n '1s/:.*//p')
        install -D --mode=644 "/usr/share/doc/$package/copyright" "$licences/$package/copyright"
        dpkg-query --show \
            --showformat="${library##*/}: \${source:Package}=\${source:Version}, see $package\n" \
            "$package" >>"$licences/README.txt"
    done
    grep -ohE '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$licences"/*/copyright |
        sort -u | xargs cp --dereference --target-directory="$licences/texts"
}

# Leaves an sdist, and a wheel that needs no system package, in build/dist.
build_wheel() {
    make_venv build/packaging-venv "${packaging_tools[@]}"
    local work=$root/build/packaging bin=$root/build/packaging-venv/bin
    rm -rf "$work" build/dist
    mkdir -p "$work" build/dist
    git clone --quiet . "$work/source"
    say "building the sdist, and a wheel from it"
    # auditwheel bundles only what is linked, not what is loaded later.
    quietly env HLOREF_CONFIGURE="--enable-linked-openblas ${HLOREF_CONFIGURE:-}" \
        "$bin/python" -m build --outdir "$work/raw" "$work/source"
    quietly env PATH="$bin:$PATH" auditwheel repair --wheel-dir "$work/repaired" "$work"/raw/*.whl
    quietly "$bin/wheel" unpack --dest "$work/unpacked" "$work"/repaired/*.whl
    add_licences "$work"/unpacked/*
    quietly "$bin/wheel" pack --dest-dir build/dist "$work"/unpacked/*
    mv "$work"/raw/*.tar.gz build/dist
    du -h build/dist/*
}

# check_installed PYTHON FOLDER KIND REQUIREMENT...: installs into a new environment, and tries it.
check_installed() {
    say "installing ${*:4} for $("$1" --version)"
    "$1" -m venv --without-pip "$2"
    quietly build/tools-venv/bin/uv pip install --python "$2/bin/python" "${@:4}"
    (cd "$2" && env -u PYTHONPATH bin/python - "$3" <"$root/tests/packaging/installed.py")
}

# check_wheel_on VERSION REQUIREMENT...: with that Python, which comes from conda-forge.
check_wheel_on() {
    local folder=$root/build/python-$1
    if [[ ! -x $folder/bin/python ]]; then
        command -v micromamba >/dev/null || fail "install micromamba, which fetches Python $1"
        quietly micromamba create --yes --prefix "$folder" --channel conda-forge "python=$1"
    fi
    check_installed "$folder/bin/python" "$outside/wheel-$1" wheel build/dist/*.whl "${@:2}"
}

check_missing_package() {
    say "building without SLEEF"
    mkdir "$1"
    local package
    for package in mpfr gmp openblas jansson minizip zlib; do
        ln -s "$(pkg-config --variable=pcfiledir $package)/$package.pc" "$1"
    done
    if PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$1 build/packaging-venv/bin/pip wheel --no-deps \
        --no-cache-dir --wheel-dir "$1" build/dist/*.tar.gz >"$1/log" 2>&1; then
        fail "the build did not miss SLEEF"
    fi
    grep 'install.* libsleef-dev' "$1/log" || fail "the build did not name libsleef-dev"
}

# Without the Python package, JAX takes the plugin by its path.
check_make_install() {
    say "installing with make install"
    dev_build >/dev/null
    quietly make_in build install DESTDIR="$1"
    make_venv build/test-venv "${test_tools[@]}"
    local prefix=$1/usr/local
    (cd "$1" && "$prefix/bin/hloref" check "$root/tests/programs/linear/decompositions.mlir" &&
        env -u PYTHONPATH LD_LIBRARY_PATH="$prefix/lib" JAX_PLATFORMS=hloref \
            PJRT_NAMES_AND_LIBRARY_PATHS="hloref:$prefix/lib/libhloref_pjrt.so" \
            "$root/build/test-venv/bin/python" "$root/tests/packaging/under_jax.py")
}

check_packaging() {
    outside=$(mktemp -d)
    trap 'rm -rf "$outside"' EXIT
    # When pip too builds in a folder named build, ccache has the objects of every earlier build.
    printf '[build_ext]\nbuild_temp = build\n' >"$outside/setup.cfg"
    export CC=${CC:-ccache cc} CCACHE_DIR=$root/build/ccache DIST_EXTRA_CONFIG=$outside/setup.cfg
    export HLOREF_CONFIGURE=${CI:+--enable-werror}
    build_wheel
    check_wheel_on "${oldest_claimed[@]}"
    check_wheel_on "${newest_claimed[@]}"
    (cd "$outside" && env -u PYTHONPATH JAX_PLATFORMS=hloref,cpu JAX_NUM_CPU_DEVICES=4 \
        HLOREF_DEVICES=4 "wheel-${newest_claimed[0]}/bin/python" -m pytest --quiet -c /dev/null \
        -p no:cacheprovider "$root/tests/jax/platform_checks.py")
    check_installed python3 "$outside/git" source "git+file://$root" jax==0.10.2
    (cd "$outside" && env -u PYTHONPATH JAX_PLATFORMS=hloref git/bin/python \
        "$root/tests/packaging/under_jax.py")
    check_make_install "$outside/installed"
    check_missing_package "$outside/missing"
    say "the packages work"
}
