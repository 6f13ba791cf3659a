#!/bin/sh
# ./dev godot [build [--windows] | package | test [PATTERN] | bench | example]
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh

out=build-godot
addon=$PWD/$out/addons/sinew

# build_in DIRECTORY [CMAKE_OPTION...]
build_in() {
    configure "$@" -DSINEW_GODOT=ON -DSINEW_ADDON="$addon" -DSINEW_TESTS=OFF -DSINEW_BENCH=OFF \
        -DSINEW_INSTALL=OFF -DSINEW_WERROR="${SINEW_WERROR:-OFF}"
    cmake --build "$1" -j "$JOBS" >&2
}

build_for_windows() {
    need x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
    build_in $out/windows -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=x86_64 \
        -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc
}

find_godot() {
    godot=$(command -v "${GODOT:-godot}" || { [ -z "${GODOT:-}" ] && command -v godot4; }) || {
        echo "dev: no Godot found. Put Godot 4.5 or later on PATH as godot or godot4," \
            "or set GODOT to its path." >&2
        exit 1
    }
}

# stage PROJECT: copies godot/PROJECT to $project with the add-on in it. The two lists are
# what the editor writes when it first opens a project.
stage() {
    project=$out/$1
    rm -rf "$project"
    cp -R "godot/$1" "$project"
    mkdir -p "$project/addons" "$project/.godot"
    cp -R "$addon" "$project/addons/"
    echo res://addons/sinew/sinew.gdextension >"$project/.godot/extension_list.cfg"
    echo 'list=[]' >"$project/.godot/global_script_class_cache.cfg"
}

# run_on ENGINE SEPARATE_THREAD SCRIPT [ARGUMENT...]
run_on() {
    echo "== $1$([ "$2" = false ] || echo ', on a separate thread')"
    printf '[physics]\n3d/physics_engine="%s"\n3d/run_on_separate_thread=%s\n' "$1" "$2" \
        >"$project/override.cfg"
    script=$3
    shift 3
    "$godot" --headless --fixed-fps 60 --path "$project" --script "res://$script" -- "$@"
}

# What leaks is reported only at exit, after the runner has given its verdict.
test_on() {
    log=$project/run.log
    { run_on "$@" 2>&1 || echo "dev: Godot exited with $?"; } | tee "$log"
    ! grep -Eiq '^dev: Godot exited|leaked|not freed|still in use at exit' "$log"
}

command=${1:-build}
[ $# = 0 ] || shift
case $command:${1:-} in
build: | build:--windows)
    build_in $out
    [ $# = 0 ] || build_for_windows
    echo "dev: the add-on is in $out/addons/sinew"
    ;;
package:)
    build_in $out
    build_for_windows
    (cd $out && cmake -E tar cf sinew-godot.zip --format=zip addons)
    echo "dev: the package is $out/sinew-godot.zip"
    ;;
test:*)
    find_godot
    build_in $out
    stage tests
    failed=
    test_on Sinew false run.gd "$@" || failed="$failed, Sinew"
    test_on Sinew true run.gd "$@" || failed="$failed, Sinew on a separate thread"
    test_on "Jolt Physics" false run.gd "$@" || failed="$failed, Jolt Physics"
    test_on GodotPhysics3D false run.gd "$@" || failed="$failed, Godot Physics"
    stage example
    test_on Sinew false check.gd || failed="$failed, the example"
    [ -z "$failed" ] || { echo "dev: failed on${failed#,}" >&2 && exit 1; }
    echo "dev: the Godot tests passed"
    ;;
bench:)
    find_godot
    build_in $out
    stage tests
    for engine in Sinew "Jolt Physics"; do run_on "$engine" false bench.gd; done
    ;;
example:)
    build_in $out
    stage example
    echo "dev: open $out/example in Godot"
    ;;
*)
    echo "usage: ./dev godot [build [--windows] | package | test [PATTERN] | bench | example]" >&2
    exit 2
    ;;
esac
