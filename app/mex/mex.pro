# The folder for Octave's path: gpuarith.mex, the .m files, and the sources from which
# gpuarith_build.m makes the same function for MATLAB.
TEMPLATE = lib
TARGET = gpuarith-mex # names the folder of the objects
include(../../scripts/qmake/common.pri)
TARGET = gpuarith
CONFIG += plugin no_plugin_name_prefix file_copies
QMAKE_EXTENSION_SHLIB = mex
DESTDIR = $$GA_PRODUCTS/mex

SOURCES += $$files($$PWD/*.c)
HEADERS += $$files($$PWD/*.h)
# Octave's errors are exceptions. Its own libraries, which bring BLAS and FFTW, are not linked: the
# functions of mex.h come from the process that loads the file.
QMAKE_CFLAGS += -fexceptions -isystem $$shell_quote($$system(mkoctfile -p OCTINCLUDEDIR, lines))
linkGpuarith()
QMAKE_RPATHDIR += $ORIGIN/../.. # once installed

isEmpty(PREFIX): PREFIX = /usr/local
target.path = $$PREFIX/lib/gpuarith/mex
INSTALLS += target

# ship(NAME, SUBFOLDER, FILES) puts files beside gpuarith.mex, as built and as installed.
defineTest(ship) {
    $${1}_copy.files = $$3
    $${1}_copy.path = $$clean_path($$DESTDIR/$$2)
    $${1}.files = $$3
    $${1}.path = $$clean_path($${target.path}/$$2)
    COPIES += $${1}_copy
    INSTALLS += $$1
    for(name, $$list($${1}_copy.files $${1}_copy.path $${1}.files $${1}.path COPIES INSTALLS)) {
        export($$name)
    }
}
ship(functions, ., $$files($$PWD/*.m) $$files($$PWD/*.cu))
ship(private_functions, private, $$files($$PWD/private/*.m))
ship(gateway_sources, src/mex, $$SOURCES $$HEADERS)
ship(public_headers, src, $$files($$GA_ROOT/include/*.h))
