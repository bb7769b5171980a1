#!/usr/bin/env bash
# Usage: install.sh install|uninstall PRODUCTS PREFIX INSTALL_ROOT PART...
# What make install and make uninstall run. PRODUCTS holds bin and lib, and the parts are the
# SUBDIRS of gpuarith.pro. Both actions walk the same list of files.
set -euo pipefail
source "$(dirname "$(realpath "$0")")/common.sh"

action=$1 products=$2 prefix=${3%/} install_root=$4 parts=" ${*:5} "
[[ $prefix != \~/* ]] || prefix=$HOME/${prefix:2} # sh leaves a tilde after PREFIX= as it is
if [[ $3 != [/~]* ]]; then
    echo "PREFIX must be an absolute path, such as /usr/local, not '$3'." >&2
    exit 2
fi
target=$install_root$prefix
templates=$ROOT/resources/install
umask 022

# Uninstalling removes what any configuration could have installed.
has() {
    [[ $action == uninstall || $parts == *" $1 "* ]]
}

# put MODE SOURCE DESTINATION
put() {
    if [[ $action == install ]]; then
        install -D --mode="$1" --no-target-directory "$2" "$target/$3"
    else
        rm -f "$target/$3"
    fi
}

put_link() {
    if [[ $action == install ]]; then ln -sfn "$1" "$target/$2"; else rm -f "$target/$2"; fi
}

# put_filled TEMPLATE DESTINATION [WORD VALUE]
put_filled() {
    local text
    text=$(<"$templates/$1")
    text=${text//@VERSION@/$VERSION}
    (($# == 2)) || text=${text//"$3"/"$4"}
    put 644 /dev/stdin "$2" <<<"$text"
}

# put_folder SOURCE DESTINATION, for a destination that is gpuarith's alone
put_folder() {
    local file
    rm -rf "${target:?}/$2"
    [[ $action == install ]] || return 0
    find "$1" -type f -printf '%P\n' | while read -r file; do put 644 "$1/$file" "$2/$file"; done
}

put_program() {
    put 755 "$products/bin/$1" "bin/$1"
}

put_library() {
    local soname=libgpuarith.so.${VERSION%%.*}
    put 644 "$products/lib/libgpuarith.so.$VERSION" "lib/libgpuarith.so.$VERSION"
    put_link "libgpuarith.so.$VERSION" "lib/$soname"
    put_link "$soname" lib/libgpuarith.so
    put 644 "$ROOT/include/gpuarith.h" include/gpuarith.h
    put_folder "$ROOT/include/gpuarith" include/gpuarith
    put_filled gpuarith.pc lib/pkgconfig/gpuarith.pc @PREFIX@ "${prefix// /\\ }"
}

put_command_line() {
    local worker
    put_program gpuarith-cli
    for worker in cpu mat cuda; do
        if has $worker; then put_program gpuarith-worker-$worker; fi
    done
    put_filled gpuarith-cli.1 share/man/man1/gpuarith-cli.1
    put_filled completion.bash share/bash-completion/completions/gpuarith-cli
}

put_window() {
    local program=$prefix/bin/gpuarith # a desktop's PATH may lack the prefix
    [[ $program =~ ^[[:alnum:]/._+-]+$ ]] || program=\"$program\"
    put_program gpuarith
    put_filled gpuarith.1 share/man/man1/gpuarith.1
    put_link gpuarith-cli share/bash-completion/completions/gpuarith
    put_filled gpuarith.desktop share/applications/gpuarith.desktop @PROGRAM@ "$program"
    put_filled gpuarith.xml share/mime/packages/gpuarith.xml
    put 644 "$ROOT/resources/gpuarith.png" share/icons/hicolor/256x256/apps/gpuarith.png
}

put_manual() {
    put_folder "$ROOT/docs" share/doc/gpuarith/docs
    put 644 "$ROOT/README.md" share/doc/gpuarith/README.md
}

# Under an INSTALL_ROOT this is left to the package manager.
refresh_caches() {
    local share=$prefix/share
    ((EUID != 0)) || refresh ldconfig
    [[ ! -d $share/mime/packages ]] || XDG_DATA_DIRS=$share refresh update-mime-database "$share/mime"
    [[ ! -d $share/applications ]] || refresh update-desktop-database "$share/applications"
    # Tells desktops that their cache of icons is out of date.
    [[ ! -d $share/icons/hicolor ]] || touch "$share/icons/hicolor"
}

refresh() {
    if command -v "$1" >/dev/null; then "$@"; fi
}

put_library
put_command_line
put_manual
if has window; then put_window; fi
put_folder "$products/mex" lib/gpuarith/mex
for folder in lib/gpuarith share/doc/gpuarith; do
    [[ ! -d $target/$folder ]] || rmdir --ignore-fail-on-non-empty "$target/$folder"
done
[[ $install_root ]] || refresh_caches
[[ $action == uninstall ]] || echo "gpuarith $VERSION is installed in ${target:-/}."
