#!/bin/sh
# Prints layouts.txt: the data layout that opt-22 infers for each architecture on
# Linux, and on any other system where it differs.
set -eu

layout() {
	echo "target triple = \"$1\"" | opt-22 -S 2>/dev/null | sed -n 's/^target datalayout = "\(.*\)"$/\1/p'
}

for arch in aarch64 aarch64_32 aarch64_be amdgcn arm armeb avr bpfeb bpfel hexagon i386 lanai loongarch32 loongarch64 \
	m68k mips mips64 mips64el mipsel msp430 nvptx nvptx64 powerpc powerpc64 powerpc64le r600 riscv32 riscv64 s390x \
	sparc sparcv9 spirv32 spirv64 ve wasm32 wasm64 x86_64 xcore xtensa; do
	usual=$(layout "$arch-unknown-linux")
	echo "$arch linux $usual"
	case $arch in
	aarch64 | aarch64_32 | arm) systems='darwin windows' ;;
	i386) systems='darwin windows windows-gnu' ;;
	x86_64) systems='darwin windows linux-gnux32' ;;
	powerpc | powerpc64) systems=aix ;;
	wasm*) systems=emscripten ;;
	*) systems= ;;
	esac
	for system in $systems; do
		special=$(layout "$arch-unknown-$system")
		[ "$special" = "$usual" ] || echo "$arch $system $special"
	done
done
