# Each file is a complete program, and is run as a test.
file(GLOB example_sources CONFIGURE_DEPENDS *.c)
foreach(source ${example_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(example_${name} ${source})
  sinew_set_flags(example_${name})
  target_link_libraries(example_${name} PRIVATE sinew::sinew)
  add_test(NAME example_${name} COMMAND example_${name})
endforeach()
