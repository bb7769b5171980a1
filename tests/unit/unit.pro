# Every test_NAME.c here becomes the cmocka program bin/tests/test_NAME.
# qmake reads this file once more for each entry of BUILDS, with BUILD_PASS naming the entry.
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
    SOURCES = $${TARGET}.c
    linkStatic(ga-client, ga-core)
    LIBS += -lcmocka -ldl
}
