#!/bin/sh
# Prints features.txt: for each processor and each +feature, the features that come with it.
# It asks opt-22's inliner, which takes a callee only if the caller has all of its features.
# Those that every caller is taken to have only tune the code, and are left out.
set -eu

# These are not abilities, of which a caller may have more. inlining.go has their rules.
modes='^((16|32|64)bit-mode|x32|soft-float|all|execute-only)$'

# names TRIPLE HEADING lists what stands under one heading of opt's help.
names() {
	opt-22 -mtriple="$1" -mattr=help -disable-output </dev/null 2>&1 |
		awk -v heading="$2" '/^Available/ { wanted = $2 == heading } wanted && /^  [^ ]/ && !seen[$1]++ { print $1 }'
}

# probe ARCH PLAIN_CPU ALWAYS prints the rows of one architecture. Every function gets the features ALWAYS.
probe() {
	{
		names "$1" CPUs
		names "$1" features | grep -Ev "$modes" | sed 's/^/+/'
	} | awk -v plain="$2" -v always="$3" '
		function options(name) {
			if (name ~ /^\+/) return "\"target-cpu\"=\"" plain "\" \"target-features\"=\"" none (always ? always "," : "") name "\""
			return "\"target-cpu\"=\"" name "\" \"target-features\"=\"" always "\""
		}
		{ rows[NR] = $1 }
		/^\+/ { features[++count] = $1; none = none "-" substr($1, 2) "," }
		END {
			rows[0] = "+"
			for (i = 1; i <= count; i++) {
				printf "define void @\"has%s\"() %s \"tune-cpu\"=\"%s\" { ret void }\n", features[i], options(features[i]), plain
			}
			for (r = 0; r <= NR; r++) {
				printf "define void @\"row:%s\"() %s \"tune-cpu\"=\"%s\" {\n", rows[r], options(rows[r]), plain
				for (i = 1; i <= count; i++) printf "  call void @\"has%s\"()\n", features[i]
				print "  ret void\n}"
			}
		}' | opt-22 -mtriple="$1" -passes=inline -S 2>/dev/null | awk -F'"' -v arch="$1" '
		/^define void @"has/ { features[++count] = substr($2, 5) }
		/^define void @"row:/ { row = substr($2, 5); split("", refused) }
		/^  call/ { refused[substr($2, 5)] = 1 }
		/^}/ && row == "+" { for (name in refused) matters[name] = 1 }
		/^}/ && row != "" && row != "+" {
			line = arch " " row
			for (i = 1; i <= count; i++) if (features[i] in matters && !(features[i] in refused)) line = line " " features[i]
			print line
		}'
}

probe i386 i386 ''
probe x86_64 x86-64 +64bit
probe aarch64 generic ''
