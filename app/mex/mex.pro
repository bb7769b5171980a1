# The folder for the path of Octave or MATLAB: gpuarith.mex for the one, the sources from which
# gpuarith_build.m makes it for the other, and the .m files.
TEMPLATE = lib
TARGET = gpuarith-mex # names the folder of the objects
include(../../scripts/qmake/common.pri)
TARGET = gpuarith
DESTDIR = $$GA_PRODUCTS/mex

system(command -v mkoctfile >/dev/null) {
    CONFIG += plugin no_plugin_name_prefix
    QMAKE_EXTENSION_SHLIB = mex
    SOURCES += $$files($$PWD/*.c)
    HEADERS += $$files($$PWD/*.h)
    # Octave's errors are exceptions. Its own libraries, which bring BLAS and FFTW, are not linked:
    # the functions of mex.h come from the process that loads the file.
    OCTAVE_HEADERS = $$system(mkoctfile -p OCTINCLUDEDIR, lines)
    QMAKE_CFLAGS += -fexceptions -isystem $$shell_quote($$OCTAVE_HEADERS)
    linkGpuarith()
    QMAKE_RPATHDIR += $ORIGIN/../.. # once installed in lib/gpuarith/mex
} else {
    message("Building without gpuarith.mex for Octave: there is no mkoctfile on PATH. It comes with octave-dev.")
    TEMPLATE = aux
}

CONFIG += file_copies
COPIES += functions private_functions gateway_sources public_header
functions.files = $$files($$PWD/*.m) $$files($$PWD/*.cu)
functions.path = $$DESTDIR
private_functions.files = $$files($$PWD/private/*.m)
private_functions.path = $$DESTDIR/private
gateway_sources.files = $$files($$PWD/*.c) $$files($$PWD/*.h)
gateway_sources.path = $$DESTDIR/src/mex
public_header.files = $$GA_ROOT/include/gpuarith.h
public_header.path = $$DESTDIR/src
