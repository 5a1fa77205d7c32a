# A project of a user's, which finds the installed package.
cmake_minimum_required(VERSION 3.22)
project(example C)

find_package(scantoken 1.0 REQUIRED)
add_executable(example ../../examples/c/example.c)
target_link_libraries(example PRIVATE scantoken::scantoken)
