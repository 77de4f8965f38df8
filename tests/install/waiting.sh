# shellcheck shell=bash
# Sourced by the scripts beside it.

eventually() {
  local deadline=$((SECONDS + 90))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { echo "error: this never succeeded: $*" >&2 && exit 1; }
    sleep 0.1
  done
}
says() { "${@:2}" | grep -E "$1" >/dev/null; }
