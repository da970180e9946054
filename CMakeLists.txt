cmake_minimum_required(VERSION 3.20)
project(grounding)

option(GROUNDING_INTERFACES_ONLY "Leave the Python package to pip" OFF)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

# The ROS wheels name include folders of the machine that built them, which CMake refuses.
foreach(package builtin_interfaces service_msgs std_msgs)
  find_package(${package} QUIET)
  set(target ${package}::${package}__rosidl_generator_py)
  if(TARGET ${target})
    get_target_property(folders ${target} INTERFACE_INCLUDE_DIRECTORIES)
    set(existing "")
    foreach(folder IN LISTS folders)
      if(EXISTS "${folder}")
        list(APPEND existing "${folder}")
      endif()
    endforeach()
    set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${existing}")
  endif()
endforeach()

file(GLOB interfaces RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES builtin_interfaces std_msgs)

if(NOT GROUNDING_INTERFACES_ONLY)
  install(DIRECTORY grounding_nodes DESTINATION ${PYTHON_INSTALL_DIR}
    PATTERN __pycache__ EXCLUDE PATTERN interfaces EXCLUDE)
  # In the source tree this is a link to msg/, which lets bags be read without ROS.
  install(DIRECTORY msg/ DESTINATION ${PYTHON_INSTALL_DIR}/grounding_nodes/interfaces)
  install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  function(install_program name arguments folder)
    configure_file(resource/program.py.in programs/${name} @ONLY)
    install(PROGRAMS ${PROJECT_BINARY_DIR}/programs/${name} DESTINATION ${folder})
  endfunction()
  install_program(grounding "" bin)
  foreach(node chat_node grounding_node sensor_node simulator_node)
    install_program(${node} "node ${node}" lib/${PROJECT_NAME})
  endforeach()
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
