# The installed tree. Every path in it is relative, so it can be moved.

include(CMakePackageConfigHelpers)

set_target_properties(scantoken PROPERTIES INSTALL_RPATH "$ORIGIN/scantoken")
install(TARGETS scantoken EXPORT scantoken LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY capi/include/ DESTINATION include)

set_target_properties(scantoken_cli PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib;$ORIGIN/../lib/scantoken")
install(TARGETS scantoken_cli RUNTIME DESTINATION bin)

configure_file(pkgconfig/scantoken.pc.in scantoken.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/scantoken.pc DESTINATION lib/pkgconfig)

write_basic_package_version_file(scantoken-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/scantoken-config-version.cmake DESTINATION lib/cmake/scantoken)
install(EXPORT scantoken NAMESPACE scantoken:: FILE scantoken-config.cmake
        DESTINATION lib/cmake/scantoken)

# With an installed Arrow, the tree uses the machine's libraries where they are.
if(NOT SCANTOKEN_ARROW_DIR)
  set_target_properties(scantoken scantoken_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  return()
endif()

find_program(SCANTOKEN_PYTHON python3 REQUIRED)
set(users lib/$<TARGET_FILE_NAME:scantoken> bin/$<TARGET_FILE_NAME:scantoken_cli>)
set(libraries ${SCANTOKEN_ARROW_LIBRARIES}
    ${SCANTOKEN_highway_LIBRARY} ${SCANTOKEN_roaring_LIBRARY} ${SCANTOKEN_xxhash_LIBRARY})
list(FILTER libraries EXCLUDE REGEX "\\.a$")
install(CODE "
  set(users \"${users}\")
  set(libraries \"${libraries}\")
  get_filename_component(prefix \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  execute_process(
    COMMAND \"${SCANTOKEN_PYTHON}\" \"${PROJECT_SOURCE_DIR}/cmake/bundle.py\"
            --users \${users} --libraries \${libraries} --folder lib/scantoken
    WORKING_DIRECTORY \"\${prefix}\"
    COMMAND_ERROR_IS_FATAL ANY)")

set(licenses share/doc/scantoken/licenses)
install(DIRECTORY ${SCANTOKEN_ARROW_DIR}/licenses/ DESTINATION ${licenses}/arrow)
foreach(package cli11 flatbuffers hwy roaring xxhash)
  install(FILES /usr/share/doc/lib${package}-dev/copyright DESTINATION ${licenses}/${package} OPTIONAL)
endforeach()
install(FILES /usr/share/doc/nlohmann-json3-dev/copyright DESTINATION ${licenses}/json OPTIONAL)
