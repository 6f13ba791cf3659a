if(NOT UNIX OR SINEW_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

add_test(NAME interface_frozen COMMAND ${PROJECT_SOURCE_DIR}/scripts/api.sh check)
add_test(NAME interface_alterations COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/alter.sh)
set_tests_properties(interface_frozen interface_alterations PROPERTIES
  LABELS package ENVIRONMENT CC=${CMAKE_C_COMPILER})
