file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(SINEW_SHARED)
  add_library(sinew SHARED ${sources})
  target_compile_definitions(sinew PUBLIC SN_SHARED)
  set_target_properties(sinew PROPERTIES DEFINE_SYMBOL SN_BUILDING
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
else()
  add_library(sinew STATIC ${sources})
endif()
add_library(sinew::sinew ALIAS sinew)
sinew_set_flags(sinew)
set_target_properties(sinew PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(sinew
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

find_package(Threads REQUIRED)
target_link_libraries(sinew PRIVATE Threads::Threads)
if(NOT WIN32)
  target_link_libraries(sinew PUBLIC m)
endif()

# At -O2 GCC leaves the loops over lanes rolled, which halves the speed.
target_compile_options(sinew PRIVATE $<$<AND:$<C_COMPILER_ID:GNU>,$<CONFIG:RelWithDebInfo>>:-O3>)

# The source decides which instruction sets each architecture gets: see simd/support.h.
if(NOT SINEW_AVX2)
  target_compile_definitions(sinew PRIVATE SN_NO_AVX2)
elseif(SINEW_AVX512)
  target_compile_definitions(sinew PRIVATE SN_HAS_AVX512)
endif()

# It also turns them on, in simd/target.h. Only the compilers for Windows need flags for that.
function(sinew_compile_for set)
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *_${set}.c)
  set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

if(MSVC AND CMAKE_C_COMPILER_ARCHITECTURE_ID STREQUAL x64)
  sinew_compile_for(avx2 /arch:AVX2)
  sinew_compile_for(avx512 /arch:AVX512)
elseif(CMAKE_C_SIMULATE_ID STREQUAL "MSVC" AND CMAKE_C_COMPILER_ARCHITECTURE_ID STREQUAL x64)
  sinew_compile_for(avx2 -mavx2)
  sinew_compile_for(avx512 -mavx512f -mavx512dq -mavx512bw -mavx512vl)
elseif((WIN32 OR CYGWIN) AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # Link-time optimisation would part the kernels from the assembler macros that they need.
  sinew_compile_for(avx2 -fno-lto)
  sinew_compile_for(avx512 -fno-lto)
endif()

# On x86, GCC copies structs in halves of a vector, which stalls the whole loads that follow, and
# clears them with an instruction that is slow to start. That cost small direct blocks a tenth.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-mmove-max=256 SINEW_HAS_MOVE_MAX)
  if(SINEW_HAS_MOVE_MAX)
    file(GLOB kernels CONFIGURE_DEPENDS solver/direct/direct_*.c solver/direct/chain_*.c
      solver/wide/wide_avx*.c)
    set(by_vectors vector_loop:2048:noalign,libcall:-1:noalign)
    set_property(SOURCE ${kernels} APPEND PROPERTY COMPILE_OPTIONS -mmove-max=256 -mstore-max=256
      -mmemset-strategy=${by_vectors} -mmemcpy-strategy=${by_vectors})
  endif()
endif()

# Checks on every pointer double the kernels' compile time. The address sanitizer, and the aligned
# loads themselves, catch the same faults there.
if(SINEW_SANITIZE MATCHES undefined)
  file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *_portable.c *_baseline.c *_avx2.c *_avx512.c)
  set_property(SOURCE ${kernels} APPEND PROPERTY COMPILE_OPTIONS
    -fno-sanitize=null,object-size,pointer-overflow,alignment)
endif()
