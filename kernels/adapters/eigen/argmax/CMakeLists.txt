find_package(Eigen3 3.4 QUIET NO_MODULE)
if(NOT Eigen3_FOUND)
  message(STATUS "No Eigen: leaving out the targets eigen and eigen-host")
  return()
endif()
assay_add_part(eigen-host argmax HOST SOURCES host.cpp LIBRARIES Eigen3::Eigen)
# Eigen calls constexpr host functions from device code, and its headers upset nvcc.
assay_add_part(eigen argmax CUDA SOURCES gpu.cu LIBRARIES Eigen3::Eigen DEFINITIONS EIGEN_USE_GPU
               OPTIONS --expt-relaxed-constexpr -w)
