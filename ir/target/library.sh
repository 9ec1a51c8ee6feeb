#!/bin/sh
# Prints functions.txt or types.txt, as its argument says, from what LLVM 22's tools do for each triple below.
# A row of either table stands for all the triples that agree with the parts it names, from its version on;
# "unknown" is any. Of the rows that fit a triple, the last counts.
set -eu
export LC_ALL=C

# The triples whose libraries differ.
libraries() {
	echo unknown-unknown-unknown
	for system in linux linux-gnu linux-musl linux-android linux-android21 linux-android28 darwin darwin9 darwin13 macos macos10.5 \
		macos10.9 ios ios3 ios7 tvos tvos3 tvos7 watchos xros xros7 driverkit driverkit7 freebsd solaris aix emscripten windows-gnu windows-cygnus; do
		echo "unknown-unknown-$system"
	done
	for arch in i386 x86_64; do
		printf '%s\n' "$arch-apple-ios7" "$arch-apple-ios9" "$arch-apple-tvos7" "$arch-apple-tvos9" "$arch-apple-xros7" "$arch-apple-xros9"
	done
	for arch in unknown x86_64 aarch64 arm thumb; do
		printf '%s\n' "$arch-pc-windows-itanium" "$arch-pc-windows-msvc" "$arch-pc-windows-msvc1" "$arch-pc-windows-msvc19"
	done
	printf '%s\n' x86_64-scei-ps4 x86_64-sie-ps5
	printf '%s-unknown-unknown\n' xcore amdgcn r600 nvptx nvptx64 dxil
}

# The triples whose C types differ.
machines() {
	awk '$2 == "linux" && $1 != "aarch64_32" { print $1 "-unknown-unknown" }' layouts.txt
	for arch in i386 x86_64 aarch64; do
		printf '%s\n' "$arch-pc-windows-msvc" "$arch-pc-windows-itanium" "$arch-pc-windows-gnu" "$arch-unknown-linux-android"
	done
	printf 'aarch64-apple-%s\n' darwin macos ios tvos watchos xros driverkit
	printf '%s\n' aarch64_32-apple-watchos x86_64-unknown-uefi x86_64-unknown-linux-gnux32 x86_64-unknown-linux-muslx32
	for arch in powerpc powerpc64 powerpc64le; do
		printf '%s\n' "$arch-unknown-linux-musl" "$arch-unknown-freebsd" "$arch-unknown-openbsd" "$arch-unknown-netbsd"
	done
	printf '%s\n' powerpc-ibm-aix powerpc64-ibm-aix
}

# The first line has the triples. Each other has a digit for each triple, 1 if its library has the functions that follow.
functions() {
	libraries | xargs
	for triple in $(libraries); do
		llvm-tli-checker-22 --dump-tli --triple="$triple"
	done | awk -F "'" '
		/available: / { digits[$2] = digits[$2] (/^not/ ? 0 : 1) }
		END { for (name in digits) print digits[name], name }' | sort | awk '
		$1 "" != digits { printf "%s%s", (NR > 1 ? "\n" : ""), $1; digits = $1 "" }
		{ printf " %s", $2 }
		END { print "" }'
}

macro() { echo "$2" | clang-22 --target="$1" -nogpulib -w -E -P -x c -; }

# Prints the declarations that opt makes, on an architecture, of a function that takes an int and of one that returns it.
declarations() {
	size=i$(macro "$1" __SIZE_WIDTH__)
	opt-22 -S -passes=instcombine -mtriple="${1%%-*}-unknown-linux-gnu" <<-END
		@a = constant [2 x i8] c"a\00"
		declare i32 @printf(ptr, ...)
		declare i32 @memcmp(ptr, ptr, $size)
		define i1 @f(ptr %p, ptr %q, $size %n) {
		  call i32 (ptr, ...) @printf(ptr @a)
		  %order = call i32 @memcmp(ptr %p, ptr %q, $size %n)
		  %equal = icmp eq i32 %order, 0
		  ret i1 %equal
		}
	END
}

# Each line has a triple, the bits of int and long, those of the significand of long double, and
# whether an int argument and an int result are sign-extended.
types() {
	for triple in $(machines); do
		made=$(declarations "$triple")
		echo "$triple $(macro "$triple" '__INT_WIDTH__ __LONG_WIDTH__ __LDBL_MANT_DIG__')" \
			"$(echo "$made" | grep -c '@putchar(.*signext')" "$(echo "$made" | grep -c 'signext i32 @bcmp')"
	done
}

case $1 in
functions) functions ;;
types) types ;;
esac
