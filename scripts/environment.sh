# Sourced by run and test: keeps the checkout's .venv in step with pyproject.toml and constraints.txt.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$checkout/.venv

# install NAME REQUIREMENT: does nothing if NAME was installed from these very files.
install() {
  local stamp=$venv/installed-$1 recipe=("$checkout/pyproject.toml" "$checkout/constraints.txt")
  cat "${recipe[@]}" | cmp -s - "$stamp" && return
  echo "Installing gaoneng in $venv ..." >&2
  # An environment of another Python is made anew.
  grep -qs "^version = $(<"$checkout/.python-version")\." "$venv/pyvenv.cfg" ||
    "${PYTHON:-python$(<"$checkout/.python-version")}" -m venv --clear "$venv"
  (cd "$checkout" && "$venv/bin/pip" install --quiet --constraint constraints.txt --editable "$2" >&2)
  cat "${recipe[@]}" >"$stamp"
}
