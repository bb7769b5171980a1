#!/usr/bin/env bash
# Finds out what a CUDA toolkit can do on this computer, for qmake, the scripts and nvmex.
#
#   toolkit.sh host NVCC            prints the C++ compiler for nvcc, or nothing if its own will do
#   toolkit.sh check NVCC [ARCH...] the same, if the toolkit can also build the CUDA worker
#   toolkit.sh cards                prints the architecture of each card
#   toolkit.sh warn NVCC            prints a line for each card that the toolkit does not know
#   toolkit.sh system               prints wsl, jetson or pc
#
# The first two print the reason instead, and fail, if the toolkit cannot be used.
set -uo pipefail

OLDEST_RELEASE=11.5
SYSTEM_ROOT=${GPUARITH_SYSTEM_ROOT-} # where tests keep a stand-in for /proc and /usr

refuse() {
    echo "$*"
    exit 1
}

tegra_chip() {
    grep -aosP 'nvidia,tegra\K\d+' "$SYSTEM_ROOT/proc/device-tree/compatible" | tail -n 1
}

print_system() {
    if grep -qis microsoft "$SYSTEM_ROOT/proc/sys/kernel/osrelease"; then
        echo wsl
    elif [[ $(tegra_chip) ]]; then
        echo jetson
    else
        echo pc
    fi
}

# Most Jetsons have no nvidia-smi, and WSL2 has it on the PATH of a login only.
print_cards() {
    case $(tegra_chip) in
    194) echo 72 ;;
    234) echo 87 ;;
    *)
        PATH=$PATH:$SYSTEM_ROOT/usr/lib/wsl/lib \
            nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
            grep -Ex '[0-9]+\.[0-9]' | tr -d . | sort -nu || true
        ;;
    esac
}

release() {
    "$nvcc" --version 2>/dev/null | grep -oP 'release \K\d+\.\d+'
}

known_architectures() {
    "$nvcc" --list-gpu-code 2>/dev/null | grep -oP '^sm_\K\d+$' | sort -nu
}

warn_of_cards() {
    local known card start
    known=$(known_architectures)
    for card in $(print_cards); do
        grep -qx "$card" <<<"$known" && continue
        start="The card of compute capability ${card%?}.${card: -1} is"
        if ((card < $(head -n 1 <<<"$known"))); then
            echo "$start too old for CUDA $(release), and will not be used." \
                "Install an older toolkit, and name its folder in CUDA_DIR."
        else
            echo "$start unknown to CUDA $(release). It will run code meant for an older card," \
                "and NVIDIA's libraries may start slowly or fail. A newer toolkit mends that."
        fi
    done
}

# The empty line stands for nvcc's own choice. The newest come first.
host_compilers() {
    if [[ ${CUDA_HOST_CXX-} ]]; then
        echo "$CUDA_HOST_CXX"
        return
    fi
    echo
    compgen -c g++- | grep -Ex 'g\+\+-[0-9]+' | sort -Vru
    compgen -c clang++ | grep -Ex 'clang\+\+(-[0-9]+)?' | sort -Vru
}

first_error() {
    grep -im 1 error <<<"$1" | sed -E 's/^.*error:? +//; s/^-- //; s/ The nvcc flag.*//' | grep . ||
        head -n 1 <<<"$1"
}

# Only a trial tells: nvcc also fails on the headers of some compilers that it claims to support.
# choose_host [HEADER...]
choose_host() {
    local compiler header said complaint=''
    work=$(mktemp -d /tmp/gpuarith-XXXXXX) || refuse "No folder can be made in /tmp to try nvcc in."
    trap 'rm -rf "$work"' EXIT
    {
        for header; do
            printf '#if !__has_include(<%s>)\n#error LACKS %s\n#endif\n' "$header" "$header"
        done
        printf '#include <%s>\n' cmath type_traits
        echo '__global__ void fill(float *out) { *out = 1; }'
    } >"$work/trial.cu"
    while read -r compiler; do
        if said=$(TMPDIR=$work LC_ALL=C "$nvcc" ${compiler:+"-ccbin=$compiler"} -std=c++17 \
            -c "$work/trial.cu" -o "$work/trial.o" 2>&1 </dev/null); then
            echo "$compiler"
            return
        fi
        header=$(grep -oP 'LACKS \K\S+' <<<"$said" | sort -u | xargs)
        [[ ! $header ]] ||
            refuse "CUDA $(release) lacks ${header// /, }. Install the rest of the toolkit."
        complaint=${complaint:-$(first_error "$said")}
    done < <(host_compilers)
    refuse "The nvcc of CUDA $(release) does not work with" \
        "${CUDA_HOST_CXX:-any C++ compiler here}:" \
        "\"$complaint\" Install one that it supports, usually an older g++-N. If that is not on" \
        "PATH, name it in CUDA_HOST_CXX."
}

check_toolkit() {
    local version architecture known
    version=$(release) ||
        refuse "$nvcc is missing or does not run. Let CUDA_DIR name the toolkit's folder."
    printf '%s\n' $OLDEST_RELEASE "$version" | sort -VC ||
        refuse "CUDA $version is too old. Install $OLDEST_RELEASE or later."
    known=$(known_architectures)
    for architecture; do
        grep -qx "${architecture%a}" <<<"$known" ||
            refuse "CUDA $version cannot compile for the $architecture in CUDA_ARCH. Choose among" \
                "$(xargs <<<"$known"), or use another toolkit."
    done
    choose_host cublas_v2.h cufft.h cusolverDn.h nvrtc.h
}

nvcc=${2-}
case ${1-} in
host) choose_host ;;
check) check_toolkit "${@:3}" ;;
cards) print_cards ;;
warn) warn_of_cards ;;
system) print_system ;;
*) sed -n '2,/^[^#]/s/^# \?//p' "$0" >&2 && exit 2 ;;
esac
