# Asks the compiler, because the system's name for its processor may not be the target's.
if(MSVC)
  string(COMPARE EQUAL "${CMAKE_C_COMPILER_ARCHITECTURE_ID}" X86 SINEW_X86_32)
else()
  include(CheckSymbolExists)
  check_symbol_exists(__i386__ "" SINEW_X86_32)
endif()

# The project's own compiler flags. All are private: a consumer inherits none.
function(sinew_set_flags target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  if(MSVC)
    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
    target_compile_options(${target} PRIVATE /W3 /fp:precise $<$<BOOL:${SINEW_WERROR}>:/WX>
      "/FI${root}/src/base/no_contraction.h"
      "$<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off;/clang:-fno-math-errno>")
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    # Fused multiply-adds and a parent project's fast-math would change the bits.
    target_compile_options(${target} PRIVATE
      -fno-fast-math -ffp-contract=off -fno-math-errno
      -Wall -Wextra -Wpedantic -Wshadow -Wvla
      $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
      $<$<BOOL:${SINEW_WERROR}>:-Werror>)
  endif()
  if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # GCC 12 drops the rounding from (double)(float)x when it pairs two of them into a vector.
    target_compile_options(${target} PRIVATE -fno-tree-slp-vectorize)
    # It also gives one stack slot to two live variables of inlined loops (GCC bug 90348). With
    # that turned off, it takes a vector that is filled lane by lane for an uninitialised one.
    target_compile_options(${target} PRIVATE -fstack-reuse=none -Wno-maybe-uninitialized)
    if(CMAKE_C_COMPILER_VERSION VERSION_LESS 11)
      # These warn of fields that an initialiser with nested designators leaves zero.
      target_compile_options(${target} PRIVATE -Wno-missing-field-initializers)
    endif()
    if(MINGW)
      # Unoptimised, GCC calls MinGW's square root. That runs on the x87 unit, which rounds twice.
      target_compile_definitions(${target} PRIVATE sqrt=__builtin_sqrt sqrtf=__builtin_sqrtf)
    endif()
  endif()
  if(EMSCRIPTEN OR CMAKE_SYSTEM_PROCESSOR MATCHES "^wasm")
    # Clang 14 gives wrong results when it vectorises plain code for WebAssembly by itself.
    target_compile_options(${target} PRIVATE -fno-slp-vectorize -fno-vectorize)
  endif()
  if(SINEW_X86_32)
    # The x87 unit rounds differently.
    target_compile_options(${target} PRIVATE "$<IF:$<BOOL:${MSVC}>,/arch:SSE2,-msse2;-mfpmath=sse>")
  endif()
  if(NOT WIN32)
    target_compile_definitions(${target} PRIVATE _POSIX_C_SOURCE=200809L)
  endif()
  if(SINEW_VALIDATE)
    target_compile_definitions(${target} PRIVATE SN_VALIDATE)
  endif()
  if(SINEW_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${SINEW_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${SINEW_SANITIZE})
  endif()
endfunction()
