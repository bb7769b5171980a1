# Every test_NAME.c here becomes the cmocka program bin/tests/test_NAME, which uses only gpuarith.h.
TEMPLATE = app
CONFIG += build_all
for(source, $$list($$files($$PWD/test_*.c))) {
    name = $$basename(source)
    BUILDS += $$section(name, ., 0, 0)
}

build_pass {
    TARGET = $$BUILD_PASS
    include(../../scripts/qmake/common.pri)
    DESTDIR = $$GA_BIN/tests
    SOURCES = $${TARGET}.c fixture.c
    linkGpuarith()
    QMAKE_RPATHDIR += $ORIGIN/../../lib
    LIBS += -lcmocka
}
