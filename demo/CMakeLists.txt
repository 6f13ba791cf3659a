add_executable(sinew_demo main.c options.c table.c)
sinew_set_flags(sinew_demo)
target_link_libraries(sinew_demo PRIVATE sinew_scenes)
set_target_properties(sinew_demo PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
