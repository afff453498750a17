# Shared by the launchers: finds JDK 25 and, in a checkout, keeps the product built.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

is_jdk_25() {
  [[ -x $1/bin/java && -f $1/release ]] && grep -Eq '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$1/release"
}

find_jdk() {
  local on_path candidate
  on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || true
  for candidate in "${JAVA_HOME:-}" "${on_path%/bin/java}" /usr/lib/jvm/* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    if is_jdk_25 "$candidate"; then
      export JAVA_HOME=$candidate
      return
    fi
  done
  echo "trino-kylin needs JDK 25 or newer, and none was found. Install one, or point JAVA_HOME at it." >&2
  exit 1
}

maven() {
  if ! command -v mvn >/dev/null; then
    echo "Building trino-kylin needs Maven 3.8.7 or newer, and mvn is not on the PATH." >&2
    exit 1
  fi
  (cd "$root" && mvn --batch-mode --no-transfer-progress -Dstyle.color=never "$@")
}

# Succeeds if a file that matches the given find(1) test changed since the last build.
changed() {
  [[ -n $(cd "$root" && find . \( -name target -o -name .git \) -prune -o "$@" -newer "$product/.built" -print -quit) ]]
}

# Runs the given Maven goals, and records that the product holds the sources as they were at the start.
package() {
  local started
  started=$(mktemp)
  maven "$@" || exit 1
  mv "$started" "$product/.built"
}

build_if_needed() {
  [[ -f $root/pom.xml ]] || return 0
  if [[ ! -f $product/.built ]] || changed -name pom.xml; then
    echo "Building trino-kylin. The first build downloads Trino and takes a few minutes." >&2
    package --quiet -Dmaven.test.skip clean package >&2
  elif changed \( -path '*/src/main/*' -o -path './etc/*' -o -path './bin/*' \); then
    echo "Rebuilding trino-kylin." >&2
    package --quiet -Dmaven.test.skip package >&2
  fi
}

# Runs a main class from one of the product's directories of jars.
launch() {
  local directory=$1
  shift
  build_if_needed
  exec "$JAVA_HOME/bin/java" -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
    -Dtrino-kylin.product="$product" -cp "$product/$directory/*" "$@"
}

if [[ -f $root/pom.xml ]]; then
  product=$root/target/trino-kylin
else
  product=$root
fi
find_jdk
