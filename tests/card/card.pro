# Needs the toolkit's headers, but no GPU.
TEMPLATE = app
TARGET = test_card
include(../../scripts/qmake/common.pri)
include(../../cuda/host.pri)
DESTDIR = $$GA_BIN/tests

SOURCES = test_card.c $$GA_ROOT/cuda/card.c
linkStatic(ga-core)
LIBS += -lcmocka -ldl
