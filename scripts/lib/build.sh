# shellcheck shell=bash
# Shadow builds that are quick when little has changed, and never stale.

# Stores a setting of a build folder, and succeeds if it differs from last time.
setting_changed() {
    local record=$1/settings/$2 value=$3
    [[ ! -f $record || $(<"$record") != "$value" ]] && echo "$value" >"$record"
}

# make does not notice changed flags, so this removes what was compiled with other ones.
drop_stale_objects() {
    local folder=$1 qmake=$2 argument architectures='' strictness=lenient others=()
    for argument in "${@:3}"; do
        case $argument in
        CUDA_ARCH=*) architectures=$argument ;;
        CONFIG+=werror) strictness=strict ;;
        CONFIG+=no_tests) ;; # changes no flag
        *) others+=("$argument") ;;
        esac
    done
    mkdir -p "$folder/settings"
    if setting_changed "$folder" toolchain "$qmake ${others[*]} $(find_nvcc)"; then
        rm -rf "${folder:?}"/{obj,bin,lib,mex,debug,.qmake.stash}
    fi
    # What compiled without a warning is good for a lenient build too, but not the reverse.
    if setting_changed "$folder" strictness $strictness && [[ $strictness == strict ]]; then
        rm -rf "$folder/obj"
    fi
    if setting_changed "$folder" architectures "$architectures"; then
        rm -rf "$folder"/obj/*/gpuarith-worker-cuda
    fi
}

# configure FOLDER QMAKE [QMAKE_ARGUMENT...]
# Recursive and every time, because qmake is what finds new source files and new includes.
configure() {
    local folder=$1 qmake=$2
    drop_stale_objects "$@"
    (cd "$folder" && "$qmake" -recursive "$ROOT/gpuarith.pro" "${@:3}" | sed '/^ *Reading /d')
}

# compile FOLDER [MAKE_ARGUMENT...]
compile() {
    make --no-print-directory --jobs="$(nproc)" --directory="$1" "${@:2}"
}

# build FOLDER QMAKE [QMAKE_ARGUMENT...]
build() {
    configure "$@" && compile "$1" --silent
}
