# shellcheck shell=bash
# What the scripts start from.

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
BUILD=$ROOT/build
VERSION=$(sed -n 's/^#define GA_VERSION "\(.*\)"$/\1/p' "$ROOT/include/gpuarith.h")

source "$ROOT/scripts/lib/packages.sh"
source "$ROOT/scripts/lib/cuda.sh"
source "$ROOT/scripts/lib/build.sh"

# Prints the comment at the top of the running script.
print_usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$0"
}

# Sets `folder` and `output` from a packing script's [--from BUILD_FOLDER] [OUTPUT_FOLDER].
read_packing_arguments() {
    while (($# > 0)); do
        case $1 in
        --from) folder=$(realpath -e "${2-}") && shift || exit 2 ;;
        -h | --help) print_usage && exit ;;
        -*) print_usage >&2 && exit 2 ;;
        *) output=$(realpath -m "$1") ;;
        esac
        shift
    done
}
