# Finds the CUDA toolkit and tries it. Sets NVCC, or leaves it empty and says why. What was found
# goes into a file, so that the projects below need not try again.
# The first that is set wins: CUDA_DIR (argument or environment), CUDA_PATH, nvcc on PATH.

isEmpty(CUDA_DIR): CUDA_DIR = $$(CUDA_DIR)
isEmpty(CUDA_DIR): CUDA_DIR = $$(CUDA_PATH)
isEmpty(CUDA_DIR) {
    NVCC_ON_PATH = $$system(command -v nvcc >/dev/null && realpath \"`command -v nvcc`\", lines)
    !isEmpty(NVCC_ON_PATH): CUDA_DIR = $$clean_path($$NVCC_ON_PATH/../..)
    else: exists(/usr/local/cuda/bin/nvcc): CUDA_DIR = /usr/local/cuda
}
isEmpty(CUDA_HOST_CXX): CUDA_HOST_CXX = $$(CUDA_HOST_CXX)
isEmpty(CUDA_ARCH): CUDA_ARCH = $$(CUDA_ARCH)
CUDA_ARCH = $$replace(CUDA_ARCH, [^0-9a], " ")
CUDA_ARCH = $$split(CUDA_ARCH, " ")

no_cuda {
    message("Building without CUDA, since no_cuda is set.")
} else: isEmpty(CUDA_DIR) {
    message("Building without CUDA: no toolkit was found. To use a GPU, set CUDA_DIR or put nvcc on PATH.")
} else {
    ASK = CUDA_HOST_CXX=$$system_quote($$CUDA_HOST_CXX) $$system_quote($$GA_ROOT/scripts/lib/toolkit.sh)
    ANSWER = $$system($$ASK check $$system_quote($$CUDA_DIR/bin/nvcc) $$CUDA_ARCH, lines, STATUS)
    equals(STATUS, 0) {
        NVCC = $$CUDA_DIR/bin/nvcc
        CUDA_HOST_CXX = $$ANSWER
        isEmpty(CUDA_HOST_CXX): message("Building with CUDA from $$CUDA_DIR")
        else: message("Building with CUDA from $$CUDA_DIR, whose nvcc gets $$CUDA_HOST_CXX")
        DOUBTS = $$system($$ASK warn $$system_quote($$NVCC), lines)
        for(doubt, DOUBTS): warning($$doubt)
    } else {
        warning("Building without CUDA: the toolkit in $$CUDA_DIR cannot be used. $$ANSWER")
    }
}

for(name, $$list(NVCC CUDA_DIR CUDA_HOST_CXX CUDA_ARCH)): FOUND += "$$name = $$val_escape($$name)"
write_file($$GA_OUT/toolkit.pri, FOUND)|error("$$GA_OUT cannot be written to.")
