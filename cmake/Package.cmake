# What `cmake --install` and `cpack` deliver, beside each layer's library and headers.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/docalc)
write_basic_package_version_file(docalcConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT docalc NAMESPACE docalc:: FILE docalcTargets.cmake DESTINATION ${package_folder}
        COMPONENT development)
install(FILES cmake/docalcConfig.cmake cmake/Dependencies.cmake ${PROJECT_BINARY_DIR}/docalcConfigVersion.cmake
        DESTINATION ${package_folder} COMPONENT development)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC COMPONENT manual)
install(DIRECTORY docs examples TYPE DOC COMPONENT manual)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The docalc authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded only when a picture is drawn, a flexible model is fitted, or such data are read, so the linker does not list them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4, libexpat1, libgvc6, libpq5, libreadstat1, libxgboost0, libzip4, zlib1g")
set(CPACK_STRIP_FILES ON)
include(CPack)
