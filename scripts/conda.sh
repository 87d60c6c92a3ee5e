# conda_prefix NAME PACKAGE...
# Prints a folder that holds these conda-forge packages, installing them the first time. It is outside the checkout,
# so that clones share it and an unprivileged user can run its programs.
conda_prefix() {
  local prefix=/var/tmp/throughline-$1 package
  shift
  # Programs that another user put there are not to be trusted.
  [[ ! -e $prefix || -O $prefix ]] || prefix+=-$EUID
  if [[ -e $prefix && ! -O $prefix ]]; then
    echo "$prefix belongs to another user. Have it removed, then try again." >&2
    return 1
  fi
  for package in "$@"; do
    compgen -G "$prefix/conda-meta/${package/=/-}*.json" >/dev/null && continue
    if ! command -v micromamba >/dev/null; then
      echo "micromamba is needed to install $*. See https://mamba.readthedocs.io for how to get it." >&2
      return 1
    fi
    (umask 022 && micromamba create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@" >&2) || return
  done
  echo "$prefix"
}
