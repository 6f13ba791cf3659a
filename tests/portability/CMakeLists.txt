# Part of the tests, and a project of its own for ./dev portability: a cross build has no cmocka.
if(NOT TARGET sinew)
  cmake_minimum_required(VERSION 3.21)
  project(sinew_hash LANGUAGES C)
  add_subdirectory(../.. sinew)
endif()

file(GLOB everything_sources CONFIGURE_DEPENDS ${sinew_SOURCE_DIR}/scenes/everything/*.c)
add_executable(sinew_hash hash.c ${everything_sources})
sinew_set_flags(sinew_hash)
target_include_directories(sinew_hash PRIVATE ${sinew_SOURCE_DIR}/scenes)
target_link_libraries(sinew_hash PRIVATE sinew::sinew)
add_test(NAME same_bits COMMAND sinew_hash $<$<BOOL:${SINEW_SANITIZE}>:brief>)
