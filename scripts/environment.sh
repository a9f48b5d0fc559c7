# Sourced by run and test: keeps the checkout's .venv in step with pyproject.toml.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$checkout/.venv

# install NAME REQUIREMENT: does nothing if NAME was installed from this very pyproject.toml.
install() {
  local stamp=$venv/installed-$1.toml
  cmp -s "$checkout/pyproject.toml" "$stamp" && return
  echo "Installing gaoneng in $venv ..." >&2
  [ -x "$venv/bin/pip" ] || "${PYTHON:-python3}" -m venv "$venv"
  (cd "$checkout" && "$venv/bin/pip" install --quiet --editable "$2" >&2)
  cp "$checkout/pyproject.toml" "$stamp"
}
