# Each test builds and runs consumer/ outside the checkout, by one route, or checks an archive.
if(NOT UNIX OR NOT SINEW_INSTALL OR SINEW_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(route find_package pkg_config cplusplus fetch_content subdirectory_shared source_archive)
  add_test(NAME package_${route}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume.sh ${route} ${PROJECT_BINARY_DIR})
  set_tests_properties(package_${route} PROPERTIES LABELS package RESOURCE_LOCK package
    ENVIRONMENT CC=${CMAKE_C_COMPILER})
endforeach()

# Puts the consumer before the linter.
add_library(package_consumer OBJECT consumer/main.c)
sinew_set_flags(package_consumer)
target_link_libraries(package_consumer PRIVATE sinew::sinew)
