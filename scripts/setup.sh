# Sourced by run and test, from the top of the checkout. Each step does nothing when it is done.

# What Qt's xcb plug-in and EGL, PortAudio, printing and the text need, by their Debian names.
RUN_PACKAGES="libegl1 libgl1 libdbus-1-3 libfontconfig1 libglib2.0-0 libx11-xcb1 libxcb-cursor0
    libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0
    libxcb-xkb1 libxkbcommon-x11-0 libportaudio2 libasound2-plugins fonts-inter fonts-dejavu-core
    libcups2"
TEST_PACKAGES="xvfb xauth xdotool x11-xkb-utils pulseaudio pulseaudio-utils git chromium"

is_installed() {
    # Newer releases add t64 to some names.
    [[ $(dpkg-query -W -f '${Status}\n' "$1" "${1}t64" 2>/dev/null) == *"ok installed"* ]]
}

install_system_packages() {
    command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || return 0
    local name missing=() as_root=()
    for name in "$@"; do
        is_installed "$name" || missing+=("$name")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo -n)
    if "${as_root[@]}" true 2>/dev/null; then
        echo "Installing system packages: ${missing[*]}" >&2
        "${as_root[@]}" apt-get update -qq >&2 || true
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null && return 0
    fi
    echo "Some system packages are missing. This installs them:" >&2
    echo "    sudo apt-get update && sudo apt-get install ${missing[*]}" >&2
}

find_python() {
    local name
    for name in ${PYTHON:-python3 python3.13 python3.12 python3.11 python}; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return 0
        fi
    done
    echo "Vehicle Workbench needs Python 3.11 or newer; set PYTHON to one." >&2
    return 1
}

# $1 is "" or "[test]".
install_environment() {
    local python wanted stamp=".venv/installed${1:+-for-tests}"
    wanted=$({ pwd; cat pyproject.toml constraints.txt; } | cksum)
    if [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && .venv/bin/python -c '' 2>/dev/null; then
        return 0
    fi
    if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
        python=$(find_python)
        "$python" -c 'import ensurepip' 2>/dev/null || install_system_packages python3-venv
        "$python" -m venv --clear .venv
    fi
    echo "Installing Python packages into .venv" >&2
    .venv/bin/python -m pip install --quiet --disable-pip-version-check \
        --constraint constraints.txt --editable ".$1" >&2
    echo "$wanted" >"$stamp"
}
