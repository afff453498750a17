#!/usr/bin/env bash
# Installs the packages into a Trino, and cube-builder beside it. It needs JDK 25's jar on the PATH.
set -euo pipefail

if (($# != 3)); then
  echo "Usage: install.sh PACKAGES_DIR TRINO_DIR BUILDER_PARENT_DIR" >&2
  exit 2
fi
packages=$(cd "$1" && pwd)
trino=$2

rm -rf "$trino/plugin/kylin" "$trino"/lib/trino-kylin-planner-*.jar
(cd "$trino/plugin" && jar --extract --file "$packages"/trino-kylin-plugin-*.zip)
cp "$packages"/trino-kylin-planner-*.jar "$trino/lib/"
sed -i 's/^main-class=.*/main-class=io.trinokylin.planner.KylinServer/' "$trino/bin/launcher.properties"
tar --extract --file "$packages"/cube-builder-*.tar --directory "$3"
