#!/bin/sh
# ./dev playground [serve [PORT] | build | test | lint]
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh

out=build-playground

need_node_packages() {
    need node nodejs
    need npm
    # npm notes what it installed here, so an older note means that the lock file has changed.
    [ -n "$(find playground/node_modules/.package-lock.json -newer playground/package-lock.json \
        2>/dev/null)" ] || (cd playground && npm ci --no-audit --no-fund --ignore-scripts >&2)
}

configure_module() {
    need cmake
    echo 'int main(void) { return 0; }' |
        clang --target=wasm32-wasi -x c - -o /dev/null 2>/dev/null ||
        install_packages clang lld wasi-libc libclang-rt-dev-wasm32
    (cd playground && configure ../$out -DCMAKE_TOOLCHAIN_FILE="$PWD/wasm.cmake" \
        -DSINEW_WERROR="${SINEW_WERROR:-OFF}")
}

build() {
    need_node_packages
    configure_module
    cmake --build $out -j "$JOBS" >&2
    mkdir -p $out/site
    cp $out/sinew.wasm playground/web/index.html playground/web/style.css $out/site
    playground/node_modules/.bin/esbuild playground/web/main.js --bundle --minify --format=esm \
        --log-level=warning --outdir=$out/site
}

case ${1:-serve} in
serve)
    build
    exec node playground/serve.js $out/site "${2:-8000}"
    ;;
build)
    build
    echo "dev: the page is in $out/site"
    ;;
test)
    build
    [ -n "${CHROMIUM:-}" ] || need chromium
    need_header cmocka.h libcmocka-dev
    configure build -DSINEW_TESTS=ON
    cmake --build build -j "$JOBS" --target sinew_hash >&2
    NATIVE_HASH=$(build/tests/portability/sinew_hash)
    export NATIVE_HASH CHROMIUM="${CHROMIUM:-$(command -v chromium)}" OUTPUT="$PWD/$out"
    node --test --test-reporter=spec playground/test/page.test.js
    ;;
lint)
    need_node_packages
    (cd playground && npm run --silent lint)
    need clang-tidy
    clang-tidy --quiet playground/bridge/*.c -- -std=c11 -Iinclude -Iscenes \
        -Wno-unknown-attributes 2>/dev/null
    ;;
*)
    echo "usage: ./dev playground [serve [PORT] | build | test | lint]" >&2
    exit 2
    ;;
esac
