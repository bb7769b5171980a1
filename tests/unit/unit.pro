# These tests reach the library's inner functions.
include(../../scripts/qmake/test_programs.pri)

build_pass {
    linkStatic(ga-client, ga-core)
    LIBS += -lcmocka -ljansson -lpng -lzip -lz -ldl
}
