# The CUDA worker: kernels in *.cu for nvcc, host code in host/ for the C compiler.
TEMPLATE = app
TARGET = gpuarith-worker-cuda
include(../scripts/qmake/common.pri)
include(host/host.pri)

addFolders($$PWD)
HEADERS += $$files($$PWD/*.cuh)
CUDA_SOURCES += $$files($$PWD/*.cu)

QMAKE_CFLAGS += -fopenmp
QMAKE_LFLAGS += -fopenmp
linkStatic(ga-runtime, ga-common)
# cuBLAS, cuSOLVER and NVRTC are large, and are loaded when first used.
LIBS += -lcudart -lcufft -ldl

# CUDA_ARCH="80 90" builds machine code for each, and PTX for the last.
isEmpty(CUDA_ARCH) {
    NVCC_FLAGS = -arch=all-major
} else {
    for(arch, CUDA_ARCH): NVCC_FLAGS += -gencode=arch=compute_$$arch,code=sm_$$arch
    NVCC_FLAGS += -gencode=arch=compute_$$last(CUDA_ARCH),code=compute_$$last(CUDA_ARCH)
}
!isEmpty(CUDA_HOST_CXX): NVCC_FLAGS += -ccbin=$$shell_quote($$CUDA_HOST_CXX)
# No fast math, and no FMA unless the code asks for one: element-wise results match the CPU's bits.
NVCC_FLAGS += -std=c++17 --fmad=false -Xcompiler=-fPIC,-Wall,-Wextra,-Wno-unused-function
for(folder, INCLUDEPATH): NVCC_FLAGS += -I$$shell_quote($$folder)
werror: NVCC_FLAGS += --Werror=all-warnings -Xcompiler=-Werror
CONFIG(debug, debug|release): NVCC_FLAGS += -G -g -O0
else: NVCC_FLAGS += -O3

nvcc.name = nvcc ${QMAKE_FILE_IN}
nvcc.input = CUDA_SOURCES
nvcc.output = ${QMAKE_VAR_OBJECTS_DIR}${QMAKE_FILE_BASE}.cu.o
nvcc.commands = $$shell_quote($$NVCC) $$NVCC_FLAGS -c ${QMAKE_FILE_IN} -o ${QMAKE_FILE_OUT}
nvcc.depends = $$GA_OUT/toolkit.pri
nvcc.dependency_type = TYPE_C
nvcc.variable_out = OBJECTS
QMAKE_EXTRA_COMPILERS += nvcc
