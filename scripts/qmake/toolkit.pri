# Finds the CUDA toolkit. Sets NVCC, or leaves it empty if there is none or CONFIG has no_cuda.
# The first that is set wins: CUDA_DIR (argument or environment), CUDA_PATH, nvcc on PATH.

isEmpty(CUDA_DIR): CUDA_DIR = $$(CUDA_DIR)
isEmpty(CUDA_DIR): CUDA_DIR = $$(CUDA_PATH)
!no_cuda:!isEmpty(CUDA_DIR):!exists($$CUDA_DIR/bin/nvcc) {
    error("There is no bin/nvcc in $$CUDA_DIR, which CUDA_DIR or CUDA_PATH names.")
}
isEmpty(CUDA_DIR) {
    NVCC_ON_PATH = $$system(command -v nvcc >/dev/null && realpath \"`command -v nvcc`\", lines)
    !isEmpty(NVCC_ON_PATH): CUDA_DIR = $$clean_path($$NVCC_ON_PATH/../..)
    else: exists(/usr/local/cuda/bin/nvcc): CUDA_DIR = /usr/local/cuda
}
!no_cuda:!isEmpty(CUDA_DIR): NVCC = $$CUDA_DIR/bin/nvcc
