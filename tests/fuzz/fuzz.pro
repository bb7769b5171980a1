# Runs the fuzz targets as a test. scripts/fuzz builds them with libFuzzer.
TEMPLATE = app
TARGET = test_fuzz_targets
include(../../scripts/qmake/common.pri)
DESTDIR = $$GA_BIN/tests

SOURCES = $$files($$PWD/*.c)
includeFrom(common, lib)
linkStatic(ga-lib, ga-common)
LIBS += -lcmocka -ljansson -lexpat -ljpeg -lpng -lzip -lz -ldl
QMAKE_LFLAGS += -Wl,--wrap=ga_memory_available
