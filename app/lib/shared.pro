# libgpuarith.so, which exports what gpuarith.h declares and nothing else.
TEMPLATE = lib
TARGET = gpuarith
VERSION = 0.1.0
CONFIG += shared
include(../../scripts/qmake/common.pri)

HEADERS += $$files($$GA_ROOT/include/*.h, true)
LIBS += -Wl,--whole-archive
linkStatic(ga-lib, ga-common)
LIBS -= -lstdc++ -lm
LIBS += -Wl,--no-whole-archive -ljansson -lexpat -ljpeg -lpng -lzip -lz -lm -ldl
# MATLAB loads a libstdc++ of its own, which may be too old for <charconv>. So the library takes in
# the little that it needs, where the system has the archive.
ARCHIVE = $$system($$QMAKE_CXX -print-file-name=libstdc++.a, lines)
contains(ARCHIVE, ^/.*): QMAKE_LFLAGS += -static-libstdc++ -static-libgcc -Wl,--gc-sections
QMAKE_LFLAGS += -Wl,--no-undefined -Wl,--version-script=$$shell_quote($$PWD/exports.map)
PRE_TARGETDEPS += $$PWD/exports.map
