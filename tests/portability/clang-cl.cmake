# Compiles the library for MSVC's ABI with clang-cl, on a system that has no Windows SDK. MinGW's
# headers stand in for Microsoft's. Set CMAKE_SYSTEM_PROCESSOR to x86_64, i686 or aarch64.
set(CMAKE_SYSTEM_NAME Windows)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_SYSTEM_PROCESSOR)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_C_COMPILER_TARGET ${CMAKE_SYSTEM_PROCESSOR}-pc-windows-msvc)

# The library will be linked to MinGW's runtime, so it names none of Microsoft's and uses no stack
# cookie. The rest is what MinGW's headers expect of a compiler.
find_path(mingw_headers _mingw.h PATH_SUFFIXES share/mingw-w64/include PATHS /usr REQUIRED)
set(CMAKE_C_FLAGS_INIT
  "/Zl /GS- /imsvc${mingw_headers} /clang:-fgnuc-version=12 /DUSE_NO_MINGW_SETJMP_TWO_ARGS")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL i686)
  string(APPEND CMAKE_C_FLAGS_INIT " /D_X86_")
endif()
