#!/usr/bin/env bash
# Usage: build_for_wheel.sh FOLDER [--for-this-machine]
# Builds the library and the workers that a wheel holds. It installs nothing, since pip runs it too.
set -uo pipefail
source "$(dirname "$(realpath "$0")")/common.sh"

folder=$1 architectures=${CUDA_ARCH-}
read -ra extra <<<"${GPUARITH_QMAKE_ARGUMENTS-}"
# Without a card in sight, the oldest architecture will do: any driver can compile its PTX.
[[ ! ${2-} ]] || architectures=$(choose_architectures "$(oldest_architecture)")

build_parts() {
    local qmake parts=(sub-app-lib-shared-pro sub-app-workers-cpu-pro)
    qmake=$(find_qmake 6 2>/dev/null || find_qmake 5) || return
    configure "$folder" "$qmake" "CONFIG+=headless no_tests" \
        ${architectures:+"CUDA_ARCH=$architectures"} "${extra[@]}" || return
    ! grep -q '^sub-cuda:' "$folder/Makefile" || parts+=(sub-cuda)
    compile "$folder" --silent "${parts[@]}"
}

build_parts && exit
missing=()
for package in "${BUILD_PACKAGES[@]}" qmake6 qt6-base-dev; do
    is_installed "$package" || missing+=("$package")
done
echo "gpuarith could not be built." \
    ${missing[0]:+"On Debian or Ubuntu, first run: sudo apt-get install ${missing[*]}"} >&2
exit 1
