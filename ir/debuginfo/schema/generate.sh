#!/bin/sh
# Prints dwarf.txt: the numbers of DWARF's names, as the installed LLVM 22 knows them.
set -eu

sed -nE 's/^HANDLE_(DW_(TAG|ATE|CC|LANG|LNAME|OP|VIRTUALITY|APPLE_ENUM_KIND))\((0x[0-9a-fA-F]+), *([A-Za-z0-9_]+).*/\1_\4 \3/p' \
	"$(llvm-config-22 --includedir)/llvm/BinaryFormat/Dwarf.def"
