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

# The pins have wheels for these versions.
find_python() {
    other=
    for name in python3 python3.13 python3.12 python3.11 python3.14 python; do
        if "$name" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' \
            </dev/null >/dev/null 2>&1; then
            command -v "$name"
            return
        fi
        other=${other:-$("$name" --version </dev/null 2>/dev/null || true)}
    done
    echo "brain: found no Python 3.11 to 3.14 on PATH${other:+, only $other}." >&2
    echo "Install one, for example with 'uv python install 3.13', then try again." >&2
    return 1
}
