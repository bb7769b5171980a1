# These tests use only gpuarith.h.
include(../../scripts/qmake/test_programs.pri)

build_pass {
    SOURCES += fixture.c
    linkGpuarith()
    QMAKE_RPATHDIR += $ORIGIN/../../lib
    LIBS += -lcmocka
}
