# The Debian package that `cpack` makes.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ringside)
set(CPACK_PACKAGE_CONTACT "The Ringside authors")
set(CPACK_PACKAGE_DESCRIPTION "A grabber fills a ring from a camera or a file. Other processes check, record
and show its frames, and every frame is accounted for. This package has the
command line, the operator console, and the C++ library with its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# dpkg-shlibdeps finds what is linked, but not the plug-ins and fonts that are loaded later.
file(STRINGS scripts/packages.txt loaded_later REGEX "^build (fonts-|[^ ]*-plugin)")
list(TRANSFORM loaded_later REPLACE "^build ([^ ]+).*" "\\1")
list(JOIN loaded_later ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

include(CPack)
