#!/bin/sh
# consume.sh ROUTE BUILD_DIRECTORY: builds and runs consumer/ in a temporary directory.
set -eu
source=$(cd "$(dirname "$0")/../.." && pwd)
build=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -R "$source/tests/package/consumer" .
unset CFLAGS CMAKE_PREFIX_PATH

fail() {
    echo "$*" >&2
    exit 1
}

use_pkg_config_of() {
    PKG_CONFIG_PATH=$(dirname "$(find "$work/$1" -name sinew.pc)")
    export PKG_CONFIG_PATH
}

unpack_archive() {
    cpack --config "$build/CPackConfig.cmake" -B archive >/dev/null
    mkdir unpacked
    tar -xf archive/sinew-*.tar.gz -C unpacked --strip-components=1
    rm -r archive
    use_pkg_config_of unpacked
}

# What a subproject needs, and no more.
copy_library() {
    mkdir sinew
    for item in CMakeLists.txt LICENSE cmake include src; do cp -R "$source/$item" sinew; done
}

# allow_only PATTERN WORD...: fails on any flag among the words that the pattern does not match.
allow_only() {
    pattern=$1
    shift
    flags=$(printf '%s\n' "$@" | grep '^-' | grep -Ev "^-($pattern)\$" || true)
    [ -z "$flags" ] || fail "the consumer inherited flags: $flags"
}

# With no build type, a library built from source is unoptimised and so quick to compile.
build_with_cmake() {
    cmake -S consumer -B out --log-level=WARNING "$@"
    cmake --build out -j 2 -v >log
    out/consumer
    ! grep -qi cmocka out/CMakeCache.txt || fail "the consumer looked for cmocka"
    grep -q '^CMAKE_BUILD_TYPE:STRING=$' out/CMakeCache.txt || fail "the build type was changed"
    compile=$(grep '"command"' out/compile_commands.json)
    allow_only 'o|c|isystem|I.*/include|DSN_SHARED' $compile
    link=$(grep -e '-o consumer ' log)
    allow_only 'o|lm|l?pthread|Wl,.*' $link
}

build_with_pkg_config() {
    options=$(pkg-config --cflags --libs sinew)
    allow_only '[IL].*|lsinew|lm|pthread|DSN_SHARED' $options
    $CC -std=c99 -pedantic-errors consumer/main.c $options -o program
    LD_LIBRARY_PATH=$(pkg-config --variable=libdir sinew) ./program
}

check_exports() {
    sed -n 's/^SN_API [^(]*[ *]\(sn_[a-z0-9_]*\)(.*/\1/p' sinew/include/sinew/*.h | sort >declared
    nm -D --defined-only out/sinew/libsinew.so | awk '{ print $3 }' | sort >exported
    [ -s declared ] && diff declared exported || fail "the exports are not the public functions"
}

case $1 in
find_package)
    unpack_archive
    build_with_cmake -DCMAKE_PREFIX_PATH="$work/unpacked"
    grep -q "^sinew_DIR:PATH=$work/unpacked/" out/CMakeCache.txt || fail "another Sinew was found"
    ;;
pkg_config)
    unpack_archive
    build_with_pkg_config
    ;;
cplusplus)
    unpack_archive
    compile="${CXX:-c++} -std=c++11 -Wall -Wextra -pedantic-errors -Werror -x c++"
    for header in unpacked/include/sinew/*.h; do
        $compile -fsyntax-only $(pkg-config --cflags sinew) "$header"
    done
    $compile consumer/main.c $(pkg-config --cflags --libs sinew) -o program
    ./program
    ;;
fetch_content)
    copy_library
    unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
    export GIT_CONFIG_GLOBAL=/dev/null
    git -C sinew -c init.defaultBranch=main init -q
    git -C sinew add .
    git -C sinew -c user.name=test -c user.email= commit -q -m Release
    git -C sinew tag release
    build_with_cmake -DSINEW_URL="file://$work/sinew" -DSINEW_AVX2=OFF
    ;;
subdirectory_shared)
    copy_library
    build_with_cmake -DSINEW_SOURCE="$work/sinew" -DSINEW_SHARED=ON -DSINEW_INSTALL=ON
    [ "$(uname)" = Linux ] || exit 0
    check_exports
    # The same library, installed and then moved.
    cmake --install out --prefix installed >/dev/null
    mv installed moved
    rm -rf out sinew
    build_with_cmake -DCMAKE_PREFIX_PATH="$work/moved"
    use_pkg_config_of moved
    build_with_pkg_config
    ;;
source_archive)
    # The folders above the checkout have names that the archive leaves out inside it.
    mkdir -p 'build (c++)/node_modules'
    cd 'build (c++)/node_modules'
    copy_library
    (cd sinew && find . -type f | sort) >expected
    mkdir sinew/.git sinew/src/node_modules
    touch sinew/.git/HEAD sinew/src/node_modules/module.js
    cmake -S sinew -B sinew/build --log-level=WARNING -DSINEW_TESTS=OFF -DSINEW_BENCH=OFF
    cpack --config sinew/build/CPackSourceConfig.cmake -B archive >/dev/null
    tar -tzf archive/sinew-*.tar.gz | sed -e '/\/$/d' -e 's|^[^/]*|.|' | sort >packed
    diff expected packed || fail "the source archive does not hold the sources"
    ;;
*) fail "unknown route: $1" ;;
esac
