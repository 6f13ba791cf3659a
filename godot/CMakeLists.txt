# The GDExtension. It needs no part of Godot to build.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(sinew_godot MODULE ${sources})
sinew_set_flags(sinew_godot)
target_include_directories(sinew_godot PRIVATE src)
target_link_libraries(sinew_godot PRIVATE sinew)

string(TOLOWER "${CMAKE_SYSTEM_NAME}.${CMAKE_SYSTEM_PROCESSOR}" platform)
string(REPLACE amd64 x86_64 platform ${platform})
set(SINEW_ADDON ${PROJECT_BINARY_DIR}/addons/sinew CACHE PATH "Where the Godot add-on goes")
set_target_properties(sinew_godot PROPERTIES C_VISIBILITY_PRESET hidden
  OUTPUT_NAME sinew_godot.${platform} LIBRARY_OUTPUT_DIRECTORY $<1:${SINEW_ADDON}>)
configure_file(sinew.gdextension ${SINEW_ADDON}/sinew.gdextension COPYONLY)
configure_file(../LICENSE ${SINEW_ADDON}/LICENSE COPYONLY)

if(WIN32)
  set_target_properties(sinew_godot PROPERTIES PREFIX "")
  target_link_options(sinew_godot PRIVATE $<$<BOOL:${MINGW}>:-static>)
  target_compile_definitions(sinew_godot PRIVATE $<$<BOOL:${MINGW}>:__USE_MINGW_ANSI_STDIO>)
else()
  find_package(Threads REQUIRED)
  target_link_libraries(sinew_godot PRIVATE Threads::Threads)
endif()
