# Builds the library, the scenes and the bridge into one WebAssembly module. Configure it with
# -DCMAKE_TOOLCHAIN_FILE=wasm.cmake, as ./dev playground does.
cmake_minimum_required(VERSION 3.21)
project(sinew_playground LANGUAGES C)

get_filename_component(root .. ABSOLUTE)
include(${root}/cmake/flags.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/*.c ${root}/scenes/*.c bridge/*.c)
add_executable(sinew ${sources})
sinew_set_flags(sinew)
set_target_properties(sinew PROPERTIES SUFFIX .wasm)
target_include_directories(sinew PRIVATE ${root}/include ${root}/src ${root}/scenes)
target_compile_options(sinew PRIVATE -Wno-missing-field-initializers)
# With the stack first in memory, an overflow traps instead of overwriting data.
target_link_options(sinew PRIVATE
  -mexec-model=reactor LINKER:--stack-first,-z,stack-size=1048576,--strip-all)
