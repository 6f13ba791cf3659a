# Shared by ./dev and the scripts beside this one. Source it from the project's root.

JOBS=${JOBS:-$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)}

# Compilers do not look in Homebrew's prefix, nor does CMake unless it is in the usual place.
homebrew=$(brew --prefix 2>/dev/null) || homebrew=
[ -z "$homebrew" ] || export CMAKE_PREFIX_PATH="${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$homebrew"

# install_packages DEBIAN_PACKAGE...: installs them, and says so.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "dev: please install your system's equivalent of: $*" >&2
        exit 1
    fi
    echo "dev: installing $*" >&2
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get update -qq >&2
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "$@" >/dev/null
}

# need COMMAND [DEBIAN_PACKAGE]
need() {
    command -v "$1" >/dev/null || install_packages "${2:-$1}"
}

# need_header HEADER DEBIAN_PACKAGE
need_header() {
    echo "#include <$1>" |
        ${CC:-cc} ${CFLAGS:-} ${homebrew:+-I"$homebrew/include"} -M -MG -x c - | grep -q "/$1" ||
        install_packages "$2"
}

# configure DIRECTORY [CMAKE_OPTION...]
configure() {
    need cmake
    directory=$1
    shift
    if [ ! -f "$directory/CMakeCache.txt" ]; then
        if command -v ninja >/dev/null; then set -- -G Ninja "$@"; else need make; fi
    fi
    cmake -S . -B "$directory" --log-level=WARNING -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@" >/dev/null
}
