file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(sinew STATIC ${sources})
add_library(sinew::sinew ALIAS sinew)
sinew_set_flags(sinew)
set_target_properties(sinew PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(sinew
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

find_package(Threads REQUIRED)
target_link_libraries(sinew PRIVATE Threads::Threads)
if(NOT WIN32)
  target_link_libraries(sinew PUBLIC m)
endif()

# Only these files may hold AVX2 instructions; they run after a check of the CPU.
file(GLOB avx2_sources CONFIGURE_DEPENDS */*_avx2.c */*/*_avx2.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND NOT EMSCRIPTEN)
  set_source_files_properties(${avx2_sources} PROPERTIES
    COMPILE_OPTIONS $<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2>)
endif()
