# These tests reach the library's inner functions.
include(../../scripts/qmake/test_programs.pri)

build_pass {
    linkStatic(ga-client, ga-core)
    LIBS += -lcmocka -ljansson -lpng -lzip -lz -ldl
}
equals(BUILD_PASS, test_doctor) {
    WRAPPED = run devices device_find device_list_free program_compile program_free \
        process_find system_has_nvidia_card
    for(name, WRAPPED): QMAKE_LFLAGS += -Wl,--wrap=ga_$$name
}
