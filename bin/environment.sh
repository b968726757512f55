# Sourced by bin/brain and bin/check, which set $root to the checkout.

# ensure_environment run|dev: install into .venv unless it is up to date.
# This runs before every command, so it starts Python only when there is work to do.
ensure_environment() {
    stamp=$root/.venv/launcher/$1
    if [ -f "$stamp" ] && [ -x "$root/.venv/bin/python" ] && [ -f "$root/.venv/bin/brain" ] &&
        [ "$(cat "$stamp")" = "$(describe_checkout)" ]; then
        return
    fi
    python=$(find_python)
    "$python" -I "$root/bin/install.py" "$python" "$1" </dev/null >&2
}

# What an install depends on. bin/install.py writes the same text as its stamp.
describe_checkout() {
    printf '%s\n' "$root"
    cat "$root/pyproject.toml" "$root/constraints.txt"
}

find_python() {
    without_venv=
    for name in python3 python3.13 python3.12 python3.11 python3.14 python; do
        "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' </dev/null >/dev/null 2>&1 ||
            continue
        if "$name" -I -c 'import ensurepip, venv' </dev/null >/dev/null 2>&1; then
            command -v "$name"
            return
        fi
        without_venv=${without_venv:-$(command -v "$name")}
    done
    if [ -n "$without_venv" ]; then
        echo "brain: $without_venv cannot make a virtual environment: it lacks venv or ensurepip."
        echo "Install them (on Debian or Ubuntu: sudo apt install python3-venv), then try again."
    else
        echo "brain: found no Python 3.11 or newer on PATH."
        echo "Install one so that 'python3 --version' shows it, then try again."
    fi >&2
    return 1
}
