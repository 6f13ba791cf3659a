file(GLOB_RECURSE scene_sources CONFIGURE_DEPENDS *.c)
add_library(sinew_scenes STATIC ${scene_sources})
sinew_set_flags(sinew_scenes)
target_include_directories(sinew_scenes PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sinew_scenes PUBLIC sinew::sinew)
if(NOT MSVC)
  # Tables of figures and variants leave trailing fields zero.
  target_compile_options(sinew_scenes PRIVATE -Wno-missing-field-initializers)
endif()
