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

# Only these files may hold AVX2 instructions; they run after a check of the CPU.
file(GLOB avx2_sources CONFIGURE_DEPENDS */*_avx2.c */*/*_avx2.c)
if(SINEW_X86_64)
  set_source_files_properties(${avx2_sources} PROPERTIES
    COMPILE_OPTIONS $<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2>)
endif()
