TEMPLATE = app
TARGET = test_fused_source
include(../../scripts/qmake/common.pri)
include(../../cuda/host.pri)
DESTDIR = $$GA_BIN/tests

SOURCES = test_fused_source.c
for(name, $$list(map_source map_headers compiler code_cache loader)) {
    SOURCES += $$GA_ROOT/cuda/$${name}.c
}
linkStatic(ga-core)
LIBS += -lcmocka -ldl
