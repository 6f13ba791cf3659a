cmake_minimum_required(VERSION 3.21)

file(STRINGS include/sinew/sinew.h version REGEX "^#define SN_VERSION_")
string(REGEX MATCHALL "[0-9]+" version "${version}")
list(JOIN version . version)
project(sinew VERSION ${version} DESCRIPTION "Rigid bodies and joints that hold" LANGUAGES C)

include(CMakeDependentOption)
option(SINEW_SHARED "Build a shared library instead of a static one" ${BUILD_SHARED_LIBS})
option(SINEW_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(SINEW_AVX2 "Build the AVX2 kernels, without which there are no AVX-512 ones either" ON)
option(SINEW_AVX512 "Build the AVX-512 kernels" ON)
option(SINEW_WERROR "Treat warnings as errors" OFF)
option(SINEW_VALIDATE "Check assertions and whole structures, and abort on a fault" OFF)
set(SINEW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
# The tests call internal functions, which a shared library hides.
cmake_dependent_option(SINEW_TESTS "Build the tests, the demo and the examples"
  ${PROJECT_IS_TOP_LEVEL} "NOT SINEW_SHARED" OFF)
cmake_dependent_option(SINEW_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL} UNIX OFF)
option(SINEW_GODOT "Build the Godot extension" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/flags.cmake)
add_subdirectory(src)

if(SINEW_INSTALL)
  include(cmake/install.cmake)
endif()

if(SINEW_GODOT)
  add_subdirectory(godot)
endif()

if(SINEW_TESTS OR SINEW_BENCH)
  add_subdirectory(scenes)
endif()

if(SINEW_TESTS)
  enable_testing()
  add_subdirectory(demo)
  add_subdirectory(soak)
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(tests/docs)
  add_subdirectory(tests/interface)
  add_subdirectory(tests/package)
  add_subdirectory(tests/portability)
endif()

if(SINEW_BENCH)
  # Two of the peers are C++. Without a compiler for it they are left out.
  include(CheckLanguage)
  check_language(CXX)
  if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
  endif()
  add_subdirectory(bench)
endif()
