#!/bin/sh
# Compiles the plant and zips it into FOLDER/tank.fmu.
set -eu
here=$(dirname "$0")
binaries="$1/tank/binaries/$(uname -m)-linux"
mkdir -p "$binaries"
cc -O2 -shared -fPIC "$here/tank.c" -o "$binaries/tank.so"
cp "$here/modelDescription.xml" "$1/tank"
cd "$1/tank"
cmake -E tar cf ../tank.fmu --format=zip modelDescription.xml binaries
