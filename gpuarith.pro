TEMPLATE = subdirs
SUBDIRS = core client library worker cpu mat cli unit ops fuzz

core.subdir = app/core
client.subdir = app/client
library.file = app/library.pro
library.depends = core client
worker.subdir = app/worker
cpu.subdir = app/cpu
cpu.depends = core worker
mat.subdir = app/mat
mat.depends = core
cli.subdir = app/cli
cli.depends = library
unit.subdir = tests/unit
unit.depends = core client
fuzz.subdir = tests/fuzz
fuzz.depends = core client
ops.subdir = tests/ops
ops.depends = library

!headless {
    SUBDIRS += ui window ui_tests redraw
    ui.subdir = app/ui
    window.file = app/ui/window.pro
    window.depends = ui library
    ui_tests.subdir = tests/ui
    ui_tests.depends = ui library
    redraw.subdir = tests/bench/redraw
    redraw.depends = ui library
}

include(scripts/qmake/toolkit.pri)
isEmpty(NVCC) {
    message("Building without CUDA: no toolkit was found, or no_cuda is set. To use a GPU, set CUDA_DIR or put nvcc on PATH.")
} else {
    message("Building with CUDA from $$CUDA_DIR")
    SUBDIRS += cuda fused
    cuda.subdir = cuda
    cuda.depends = core worker
    fused.subdir = tests/fused
    fused.depends = core
}
