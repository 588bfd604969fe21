cmake_minimum_required(VERSION 3.22)
project(front_door LANGUAGES CXX)

find_package(docalc REQUIRED)
add_executable(front_door front_door.cpp)
target_link_libraries(front_door PRIVATE docalc::api)
