# Needs the toolkit's cuda_occupancy.h, but no GPU.
TEMPLATE = app
TARGET = test_occupancy
include(../../scripts/qmake/common.pri)
include(../../cuda/host.pri)
DESTDIR = $$GA_BIN/tests

SOURCES = test_occupancy.c
linkStatic(ga-client, ga-core)
LIBS += -lcmocka -ldl
