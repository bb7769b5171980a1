# shellcheck shell=bash
# The machine's NVIDIA cards and its CUDA toolkit.

TOOLKIT_PACKAGE=nvidia-cuda-toolkit
TOOLKIT=$ROOT/scripts/lib/toolkit.sh

# Prints the path of nvcc. It looks where qmake does.
find_nvcc() {
    local nvcc
    for nvcc in "${CUDA_DIR:+$CUDA_DIR/bin/nvcc}" "${CUDA_PATH:+$CUDA_PATH/bin/nvcc}" \
        nvcc /usr/local/cuda/bin/nvcc; do
        command -v "$nvcc" && return
    done
    return 1
}

# Asks the PCI bus too, where a card shows before it has a driver.
has_nvidia_card() {
    [[ $("$TOOLKIT" cards) || $("$TOOLKIT" system) == jetson ]] && return
    local device
    for device in /sys/bus/pci/devices/*; do
        grep -qs 0x10de "$device/vendor" && grep -qs '^0x03' "$device/class" && return
    done
    return 1
}

toolkit_supports() {
    grep -qx "sm_$1" <<<"$("$(find_nvcc)" --list-gpu-code 2>/dev/null)"
}

oldest_architecture() {
    "$(find_nvcc)" --list-gpu-code 2>/dev/null | sed -n 's/^sm_//p' | sort -n | head -n 1
}

# Prints the architectures to compile for: CUDA_ARCH if it is set, else those of the cards, else
# the argument. An empty answer stands for all that the toolkit has, with PTX for newer cards.
choose_architectures() {
    if [[ ${CUDA_ARCH-} ]]; then
        echo "$CUDA_ARCH"
        return
    fi
    local architecture cards
    cards=$("$TOOLKIT" cards | xargs)
    for architecture in ${cards:-$1}; do
        toolkit_supports "$architecture" || return 0
    done
    echo "${cards:-$1}"
}

print_steps_for_pc() {
    cat <<STEPS
  1. Ubuntu: sudo add-apt-repository multiverse
     Debian: add "contrib non-free non-free-firmware" after "main" in /etc/apt/sources.list,
             or in /etc/apt/sources.list.d/debian.sources
  2. sudo apt-get update && sudo apt-get install $TOOLKIT_PACKAGE
  3. If nvidia-smi does not list the card, install the driver and restart the computer.
     Ubuntu: sudo ubuntu-drivers install
     Debian: sudo apt-get install linux-headers-$(dpkg --print-architecture 2>/dev/null) nvidia-driver
STEPS
}

print_steps_for_wsl() {
    cat <<STEPS
  1. Add NVIDIA's package source for WSL-Ubuntu, as its "CUDA on WSL" guide describes.
  2. sudo apt-get update && sudo apt-get install cuda-toolkit
  WSL2 uses the driver of Windows. Install no Linux driver, nor a package that brings one, such as
  cuda, cuda-drivers or $TOOLKIT_PACKAGE.
STEPS
}

print_steps_for_jetson() {
    echo "  sudo apt-get update && sudo apt-get install nvidia-jetpack"
}

print_toolkit_steps() {
    echo "To use the card, install the toolkit and run scripts/run again:"
    "print_steps_for_$("$TOOLKIT" system)"
    echo "For a toolkit that is installed somewhere else: CUDA_DIR=/its/folder scripts/run"
    echo "Until then gpuarith runs on the CPU alone."
}

offer_toolkit() {
    if find_nvcc >/dev/null || ! has_nvidia_card; then
        return 0
    fi
    echo "This machine has an NVIDIA card, but no CUDA toolkit was found."
    local answer=no
    if [[ -t 0 && $("$TOOLKIT" system) == pc ]] && is_offered $TOOLKIT_PACKAGE; then
        read -rp "Install $TOOLKIT_PACKAGE now? It takes several gigabytes. [y/N] " answer || true
    fi
    if [[ $answer != [yY]* ]] || ! install_missing $TOOLKIT_PACKAGE; then
        print_toolkit_steps
    fi
}
