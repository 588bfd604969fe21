# find_package(docalc) gives the target docalc::api, and one for each layer below it.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/docalcTargets.cmake)
