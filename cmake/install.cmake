# Install rules, the CMake and pkg-config packages, and the archive. All can be moved afterwards.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sinew)
install(TARGETS sinew EXPORT sinew_targets)
install(DIRECTORY include/sinew TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/sinew)
install(EXPORT sinew_targets NAMESPACE sinew:: FILE sinew-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(sinew-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/sinew-config.cmake ${PROJECT_BINARY_DIR}/sinew-config-version.cmake
  DESTINATION ${package_dir})

file(RELATIVE_PATH pc_include_dir
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(SINEW_SHARED)
  set(pc_defines -DSN_SHARED)
else()
  set(pc_defines "")
endif()
if(WIN32)
  set(pc_libraries "")
else()
  set(pc_libraries "-lm -pthread")
endif()
configure_file(cmake/sinew.pc.in sinew.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sinew.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_SOURCE_GENERATOR TGZ)
  # CPack matches whole paths, so the patterns must not look at the folders above the checkout.
  string(REGEX REPLACE "[][\\^$.|?*+()]" "\\\\\\0" root "${PROJECT_SOURCE_DIR}")
  set(CPACK_SOURCE_IGNORE_FILES
    "^${root}/[.]git(/|$)" "^${root}/(.*/)?(build[^/]*|node_modules|[.]cache)/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
