find_package(pugixml REQUIRED)

# These two are light, so any program may link them. What needs a heavy library is a module.
find_package(Iconv REQUIRED)
ringside_library(clips read PUBLIC ringside_internals ${CMAKE_DL_LIBS}
  PRIVATE pugixml::pugixml Iconv::Iconv)
if(NOT RINGSIDE_MEDIA)
  return()
endif()

find_package(PkgConfig REQUIRED)
find_package(TIFF REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs)
pkg_check_modules(chunk_codecs REQUIRED IMPORTED_TARGET GLOBAL liblzf liblz4 libzstd blosc)
pkg_check_modules(cfitsio REQUIRED IMPORTED_TARGET GLOBAL cfitsio)
pkg_search_module(hdf5 REQUIRED IMPORTED_TARGET GLOBAL hdf5-serial hdf5)
find_library(hdf5_hl_library hdf5_hl HINTS ${hdf5_LIBRARY_DIRS} REQUIRED)
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET GLOBAL libavformat libavcodec libavutil libswscale)

ringside_library(export write PUBLIC ringside_clips ringside_picture)
target_include_directories(ringside_export SYSTEM PRIVATE ${TIFF_INCLUDE_DIRS})  # For tags' numbers.

ringside_module(tiff modules/tiff ringside_clips TIFF::TIFF pugixml::pugixml)
ringside_module(image modules/image ringside_clips opencv_core opencv_imgproc opencv_imgcodecs)
ringside_module(fits modules/fits ringside_clips PkgConfig::cfitsio)
ringside_module(hdf5 modules/hdf5 ringside_export PkgConfig::hdf5 ${hdf5_hl_library}
  PkgConfig::chunk_codecs)
ringside_module(video modules/video ringside_export PkgConfig::ffmpeg opencv_core opencv_imgproc)
