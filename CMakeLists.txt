cmake_minimum_required(VERSION 3.21)
project(sinew VERSION 1.0.0 DESCRIPTION "Rigid bodies and joints that hold" LANGUAGES C)

option(SINEW_TESTS "Build the tests, the demo and the examples" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_WERROR "Treat warnings as errors" OFF)
set(SINEW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/flags.cmake)
add_subdirectory(src)

if(SINEW_TESTS OR SINEW_BENCH)
  add_subdirectory(scenes)
endif()

if(SINEW_TESTS)
  enable_testing()
  add_subdirectory(demo)
  add_subdirectory(tests)
endif()
