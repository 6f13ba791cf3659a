#!/bin/sh
# ./dev portability [quick | BUILD...]
# Builds the scene that uses every feature for each compiler and platform, installing what is
# missing, and fails unless all give one hash. Each build also compares its own instruction sets,
# thread counts and floating-point modes. It expects Debian or Ubuntu on x86-64.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh

all="gcc-release gcc-debug gcc-host-flags clang-release clang-debug gcc-oldest clang-oldest
     old-cpus aarch64-gcc aarch64-clang mingw mingw-unpatched
     clang-cl clang-cl-arm64"
# This needs the 32-bit half of Wine, which is left to the user: it adds an architecture to the
# system. WINE may name the program.
on_request=clang-cl-32
quick="gcc-debug clang-debug"
builds=${*:-$all}
[ "$builds" != quick ] || builds=$quick

need_aarch64() {
    need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
    [ -f /usr/aarch64-linux-gnu/lib/libc.a ] || install_packages libc6-dev-arm64-cross
    need qemu-aarch64 qemu-user
    runner=qemu-aarch64
    options="-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 $static"
}

# need_windows PROCESSOR: MinGW, and Wine to run what it makes.
need_windows() {
    compiler=$1-w64-mingw32-gcc runner=${WINE:-wine} suffix=.exe
    options="-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=$1 $static"
    need $compiler "gcc-mingw-w64-$(echo "$1" | tr _ -)-win32"
    command -v "$runner" >/dev/null || install_packages wine wine64
    # Without these overrides a new prefix offers to download Mono and Gecko.
    export WINEPREFIX="$PWD/build-portability/wine-$1" WINEDEBUG=-all
    export WINEDLLOVERRIDES="mscoree=;mshtml=;winemenubuilder.exe="
}

# need_clang_cl PROCESSOR: clang-cl builds only the library, with MinGW's headers.
need_clang_cl() {
    if [ "$1" = i686 ]; then need_windows i686; else need_windows x86_64; fi
    mingw=$compiler
    need clang
    llvm=$(dirname "$(readlink -f "$(command -v clang)")")
    [ -x "$llvm/clang-cl" ] && [ -x "$llvm/llvm-lib" ] && [ -x "$llvm/lld-link" ] ||
        install_packages clang-tools llvm lld
    compiler=$llvm/clang-cl type=Debug target=sinew check=link_and_run
    options="--toolchain $PWD/tests/portability/clang-cl.cmake -DCMAKE_SYSTEM_PROCESSOR=$1"
}

# need_conda PACKAGE=VERSION COMPILER: one that Debian does not have, kept in the user's cache.
need_conda() {
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/sinew/$(echo "$1" | tr = -)
    compiler=$prefix/bin/$2
    [ ! -x "$compiler" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "dev: please install micromamba, which $build needs to fetch $1" >&2
        exit 1
    fi
    echo "dev: installing $1 in $prefix" >&2
    micromamba create -q -y -p "$prefix" -c conda-forge "$1" >&2
}

# Sets the compiler, build type, flags and other options of a build, and how its program is run.
describe() {
    directory=build-portability/$1 type=Release flags= options= target=all
    check=run_scene runner= suffix=
    static=-DCMAKE_EXE_LINKER_FLAGS=-static
    case $1 in
    gcc-release) compiler=gcc ;;
    gcc-debug) compiler=gcc type=Debug ;;
    # What a parent project might impose on its subprojects.
    gcc-host-flags) compiler=gcc flags="-march=native -ffast-math" ;;
    clang-release) compiler=clang ;;
    clang-debug) compiler=clang type=Debug ;;
    gcc-oldest) need_conda gcc_impl_linux-64=9.5.0 x86_64-conda-linux-gnu-gcc && type=Debug ;;
    clang-oldest) need_conda clang=9.0.0 clang ;;
    old-cpus)
        need qemu-x86_64 qemu-user
        compiler=gcc directory=build-portability/gcc-release check=run_on_old_cpus
        ;;
    aarch64-gcc) need_aarch64 && compiler=aarch64-linux-gnu-gcc ;;
    aarch64-clang) need_aarch64 && compiler=clang flags=--target=aarch64-linux-gnu ;;
    mingw) need_windows x86_64 ;;
    # Packagers patch MinGW to hide GCC bug 54412. This one has a flag that undoes its patch.
    mingw-unpatched)
        need_windows x86_64
        need_conda gcc_impl_win-64=13.4.0 x86_64-w64-mingw32-gcc
        type=Debug flags=-malign-vector-insn
        ;;
    clang-cl) need_clang_cl x86_64 ;;
    clang-cl-32) need_clang_cl i686 ;;
    clang-cl-arm64) need_clang_cl aarch64 && check= ;;
    *)
        echo "dev: the builds are 'quick' or any of:" $all $on_request >&2
        exit 2
        ;;
    esac
    need "$compiler"
}

# Each of the checks prints the hash and the instruction sets that gave it, or fails.
run_scene() {
    [ $type = Debug ] && brief=brief || brief=
    $runner "$directory/sinew_hash$suffix" $brief
}

# MinGW compiles the scene and links it to clang-cl's library. MSVC's helper routines are in ntdll.
link_and_run() {
    "${mingw%gcc}dlltool" -d tests/portability/msvc_helpers.def -l "$directory/helpers.a" &&
        $mingw -std=c11 -ffp-contract=off -msse2 -mfpmath=sse -static \
            -Iinclude -Iscenes tests/portability/hash.c scenes/everything/*.c \
            "$directory/sinew/sinew.lib" "$directory/helpers.a" -lntdll \
            -o "$directory/sinew_hash.exe" && run_scene
}

# AVX2 must be refused if any part of its level is hidden, and a CPU with only SSE2 must work.
run_on_old_cpus() {
    sets_of() { qemu-x86_64 -cpu "$1" "$directory/sinew_hash" sets 2>/dev/null; }
    [ "$(sets_of Haswell)" = " portable SSE2 AVX2" ] || return 1
    for hidden in avx avx2 xsave fma f16c bmi1 bmi2 abm movbe popcnt; do
        [ "$(sets_of "Haswell,-$hidden")" != " portable SSE2" ] || continue
        echo "dev: wrong instruction sets on a CPU without $hidden" >&2
        return 1
    done
    qemu-x86_64 -cpu Opteron_G1 "$directory/sinew_hash" brief
}

need cmake
need ninja ninja-build
first= failed=
for build in $builds; do
    describe "$build"
    CFLAGS=$flags cmake -S tests/portability -B "$directory" -G Ninja --log-level=WARNING $options \
        -DCMAKE_C_COMPILER="$compiler" -DCMAKE_BUILD_TYPE=$type -DSINEW_WERROR=ON >/dev/null
    ninja -C "$directory" -j "$JOBS" $target >"$directory/log" ||
        { cat "$directory/log" >&2 && exit 1; }
    if [ -z "$check" ]; then
        printf '%-16s compiled, not run\n' "$build"
        continue
    fi
    result=$($check) || result=FAILED
    printf '%-16s %s\n' "$build" "$result" | tr -d '\r'
    hash=${result%% *}
    [ "$hash" != FAILED ] && [ "$hash" = "${first:=$hash}" ] || failed="$failed $build"
done

if [ -n "$failed" ]; then
    echo "dev: failed, or differs from the first build:$failed" >&2
    exit 1
fi
echo "dev: all builds agree"
