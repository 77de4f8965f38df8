# shellcheck shell=bash
# Sourced by the other scripts: moves to the project's root, and installs what a step needs.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
  echo "error: $*" >&2
  exit 1
}

# Whether a package's sign from packages.txt is there: a program on PATH, or else a header.
shows_sign() {
  local folder
  [[ $1 != *.h* ]] && { command -v "$1" >/dev/null; return; }
  for folder in /usr/include /usr/local/include /usr/include/* /usr/include/*/*; do
    [[ -f $folder/$1 ]] && return
  done
  return 1
}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

is_installed() {
  if has_apt; then
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
  else
    [[ -z $2 ]] || shows_sign "$2"
  fi
}

# need_packages STEP...: installs the missing packages of those steps in packages.txt.
need_packages() {
  local step package sign missing=() as_root=()
  while read -r step package sign; do
    if [[ -n $step && " $* " == *" $step "* ]] && ! is_installed "$package" "$sign"; then
      missing+=("$package")
    fi
  done <scripts/packages.txt
  ((${#missing[@]} > 0)) || return 0

  has_apt || fail "there is no apt here: install your system's equivalents of ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo: as root, run apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Puts the packages of requirements.txt in build/venv, and that first on PATH.
need_python_packages() {
  local python=/usr/bin/python3
  [[ -x $python ]] || python=python3
  if ! cmp -s scripts/requirements.txt build/venv/requirements.txt; then
    echo "Installing the Python packages of scripts/requirements.txt into build/venv" >&2
    "$python" -m venv build/venv
    build/venv/bin/pip install --quiet --disable-pip-version-check -r scripts/requirements.txt
    cp scripts/requirements.txt build/venv/
  fi
  PATH=$PWD/build/venv/bin:$PATH
}

configure_preset() { cmake --log-level=WARNING --preset "$@" >/dev/null; }

# build_preset PRESET FOLDER [CMAKE_ARGUMENT...]
build_preset() {
  configure_preset "$1" "${@:3}"
  cmake --build "$2" --parallel "$(nproc)"
}

# run_ctest FOLDER NAME and run_pytest NAME [ARGUMENT...] leave build/reports/NAME.xml for skips.py.
run_ctest() {
  mkdir -p build/reports
  ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error \
    --output-junit "$PWD/build/reports/$2.xml"
}
run_pytest() { pytest -q --junitxml "build/reports/$1.xml" "${@:2}"; }
