#!/usr/bin/env bash
# Builds, serves, tests and measures optplay. Building needs only Go and Node.
set -euo pipefail
shopt -s nullglob
caller=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")"
# Equal sources then give equal bytes, and the tests reuse what the build has compiled.
export GOFLAGS="${GOFLAGS:-$(go env GOFLAGS 2>/dev/null || true)} -trimpath"

# The shell starts a tab in a fraction of the time that the whole browser takes.
chromium=${CHROMIUM:-chromium-headless-shell}

usage() {
  cat <<'END'
usage: ./build.sh [COMMAND]

  (none)         write the site to dist/site and the command to dist/optplay
  serve [FLAGS]  build, then serve the site on 127.0.0.1
  package        build, then write the site's archive and the npm package to dist
  plugin DIR     write to dist/plugin a command and a site from the Go main package in DIR
  test           get the test tools, build, then run the Go tests and the browser tests
  bench [PARTS]  build, then measure: size, warm, cold, typing, proof, memory and large in Chromium, and go natively

OPTPLAY_QUICK=1 packs the engine in seconds, to a larger file. serve always does.
OPTPLAY_SHRINK=0 leaves the engine as Go linked it, which is larger and slower.
OPTPLAY_COMPILER=0 builds the site without clang, so that it takes only IR.
END
}

fail() {
  printf 'build.sh: %s\n' "$@" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# install_node_modules runs npm only when the lock file is newer than what is installed.
install_node_modules() {
  if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
    npm ci --ignore-scripts --no-audit --no-fund
  fi
}

# build_into OUT COMMAND ENGINE builds the folders of two main packages into OUT/optplay and OUT/site.
build_into() {
  have go || fail "Go is needed: https://go.dev/dl/"
  have npm || fail "Node 20 or later is needed: https://nodejs.org/"
  install_node_modules
  go build -C "$2" -o "$PWD/$1/optplay"
  node web/build/site.mjs "$3" "$1/site" "$1/optplay"
}

build() { build_into dist cmd/optplay cmd/wasm; }

build_plugin() { build_into dist/plugin "$1" "$1"; }

package() {
  build
  tar -czf "dist/optplay-site-$(node -p 'require("./package.json").version').tar.gz" -C dist/site .
  npm pack --loglevel=warn --pack-destination dist >/dev/null
}

# missing_test_packages prints the Debian package of each test tool that is not installed.
missing_test_packages() {
  have "$chromium" || echo chromium-headless-shell
  have "${FIREFOX:-firefox-esr}" || echo firefox-esr
  have opt-22 || echo llvm-22
  have FileCheck-22 || echo llvm-22-tools
  have lli-22 || echo llvm-22-runtime
  have clang-22 || echo clang-22
  have csmith || echo csmith
  [[ -e /usr/include/csmith/csmith.h ]] || echo libcsmith-dev
}

install_test_tools() {
  local packages answer sudo=()
  packages=$(missing_test_packages | xargs)
  [[ -n $packages ]] || return 0
  local advice=("the tests need these Debian packages, or their equivalents: $packages"
    "install them and run this again; CHROMIUM and FIREFOX may name browsers that are not on PATH")

  have apt-get || fail "${advice[@]}"
  if ((EUID != 0)); then
    have sudo || fail "${advice[@]}"
    sudo=(sudo)
  fi
  echo "The tests need tools that are missing. About to run: ${sudo[*]:+sudo }apt-get install $packages"
  if [[ -t 0 ]]; then
    read -r -p "Go on? [y/N] " answer
    [[ $answer == [yY]* ]] || fail "${advice[@]}"
  fi
  # One unreachable source fails the update, but the packages may well come from another.
  "${sudo[@]}" apt-get update -qq || true
  xargs "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    <<<"$packages" || fail "${advice[@]}"
  [[ -z $(missing_test_packages) ]] || fail "${advice[@]}"
}

run_tests() {
  install_test_tools
  # Much of a build uses one core, so the Go tests run beside it.
  go test -vet=off ./... &
  local go_tests=$!
  package
  OPTPLAY_QUICK=1 build_plugin examples/plugin
  dist/optplay check ./*.md docs examples lessons web/embed
  wait "$go_tests"
  CHROMIUM=$(command -v "$chromium") FIREFOX=$(command -v "${FIREFOX:-firefox-esr}") \
    node_modules/.bin/playwright test --config web/tests
}

bench() {
  (($#)) || set -- size warm cold typing proof memory large go
  local part
  for part in "$@"; do
    [[ $part == go || -f web/bench/$part.bench.ts ]] || fail "there is no benchmark '$part'; see ./build.sh help"
    [[ $part == go ]] || have "$chromium" || fail "Chromium is needed; CHROMIUM may name it"
  done
  build
  for part in "$@"; do
    if [[ $part == go ]]; then
      go test -run '^$' -bench . -benchmem ./...
      continue
    fi
    CHROMIUM=$(command -v "$chromium") node_modules/.bin/playwright test --config web/bench "/$part.bench.ts"
  done
}

case "${1:-}" in
'')
  build
  echo "Built dist/site and dist/optplay."
  ;;
serve)
  OPTPLAY_QUICK=1 build
  exec dist/optplay serve "${@:2}" dist/site
  ;;
package)
  package
  ls dist/optplay-*gz
  ;;
plugin)
  (($# == 2)) || fail "name the plugin's folder, as in: ./build.sh plugin examples/plugin"
  plugin=$(cd "$caller" && cd "$2" && pwd)
  build_plugin "$plugin"
  echo "Built dist/plugin/site and dist/plugin/optplay."
  ;;
test) run_tests ;;
bench) bench "${@:2}" ;;
help | -h | --help) usage ;;
*)
  usage >&2
  exit 2
  ;;
esac
