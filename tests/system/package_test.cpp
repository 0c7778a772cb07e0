#include "base/quote.hpp"
#include "support/sandbox.hpp"

// buildprobe as it is installed, outside its checkout.
namespace buildprobe::test {
namespace {

std::string install_into_prefix() {
  return "cmake --install " + quote_shell(path_text(binary_dir())) + " --prefix prefix\n";
}

void write_adopting_project(const Sandbox& box, const std::string& way_in) {
  box.write("p/buildprobe.toml", R"(format = 1
[backend.USE_WIDE]
needs = ["x86.avx2", "library:m@cos"]
dispatch = true
[backend.USE_NEON]
needs = ["arm.neon"]
[option.USE_ON_TOP]
needs = ["USE_WIDE"]
[variable.GIVEN_SIZE]
value_of = "sizeof:GIVEN"
)");
  box.write("p/main.c", R"(#include "config.h"
#include <math.h>
#include <stdio.h>
int main(int count, char **words) {
#if USE_WIDE && !defined __AVX2__
#error the target carries no flags
#endif
  printf("%d %d %d %d", USE_WIDE, USE_NEON, USE_ON_TOP, GIVEN_SIZE);
#if USE_WIDE
  return cos(count) > 1;
#endif
}
)");
  box.write("p/CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p C)\n" + way_in + R"(
buildprobe_run()
add_executable(main main.c)
target_link_libraries(main PRIVATE buildprobe::config)
if(USE_WIDE)
  target_link_libraries(main PRIVATE buildprobe::USE_WIDE)
endif()
)");
}

} // namespace

TEST_CASE("a project probes its own toolchain through the CMake package") {
  NEEDS_TOOLS("qemu-x86_64", "aarch64-linux-gnu-gcc", "qemu-aarch64", "clang-14");
  const Sandbox box;
  write_adopting_project(box, "find_package(buildprobe 0.1 REQUIRED)");
  box.write("arm.cmake", R"(set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER clang-14)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-gnu)
)");
  CHECK(box.sh(install_into_prefix() + R"sh(mv prefix 'moved prefix'; export CMAKE_PREFIX_PATH="$PWD/moved prefix"
    shows() { cmake --build b; test "$(qemu-x86_64 b/main)" = "$1"; }
    cmake -S p -B b '-DCMAKE_C_FLAGS=-DGIVEN="unsigned short"'; shows '1 0 1 2'
    sleep 1; sed -i 's/sizeof:GIVEN/sizeof:char/' p/buildprobe.toml; shows '1 0 1 1'
    cmake -B b -S p -DUSE_WIDE=OFF; shows '0 0 0 1'
    fails cmake -B b -S p -DUSE_NEON=ON 2>log; grep -q USE_NEON log
    cmake -S p -B arm --toolchain "$PWD/arm.cmake"; cmake --build arm
    test "$(qemu-aarch64 -L /usr/aarch64-linux-gnu arm/main)" = '0 1 0 1')sh")
            .exited(0));
}

TEST_CASE("a project fetches buildprobe from git") {
  NEEDS_TOOLS("git", "qemu-x86_64");
  const Sandbox box;
  write_adopting_project(box, R"(include(FetchContent)
FetchContent_Declare(buildprobe GIT_REPOSITORY "file://${CMAKE_SOURCE_DIR}/../origin" GIT_TAG release)
FetchContent_MakeAvailable(buildprobe)
get_target_property(real buildprobe::buildprobe ALIASED_TARGET)
if(NOT real OR TARGET unit_tests)
  message(FATAL_ERROR "wrong targets")
endif())");
  // Building it once more would take minutes, so the project is given the executable under test.
  CHECK(box.sh(R"sh(mkdir origin; cp -R "$SOURCE_DIR"/{CMakeLists.txt,cmake,data,packaging,probes,profiles,src} origin
    (cd origin; git init -q; git add .; git -c user.name=test -c user.email=test@localhost commit -qm all; git tag release)
    cmake -S p -B b -DCMAKE_C_FLAGS=-DGIVEN=int -DBUILDPROBE_EXECUTABLE="$(command -v buildprobe)"
    cmake --build b --target main; test "$(qemu-x86_64 b/main)" = '1 0 1 4')sh")
            .exited(0));
}

TEST_CASE("the tarball and the .deb run outside the checkout, without Boost") {
  NEEDS_TOOLS("dpkg-deb", "dpkg-shlibdeps", "file");
  const Sandbox box;
  box.write("buildprobe.toml", "format = 1\n[backend.USE_PLAIN]\nneeds = ['kernel.conv.scalar']\n");
  CHECK(box.sh("built=" + quote_shell(path_text(binary_dir())) + R"sh(
    works() { $1/bin/buildprobe run --require-verified -o out; grep -q 'USE_PLAIN 1' out/config.h; rm -r out; }
    cpack --config "$built/CPackConfig.cmake" -B "$PWD/made"; tar -xf made/*.tar.gz; works buildprobe-*/
    # Only the system's Boost is sure to have static libraries.
    if grep -q '^Boost_DIR:PATH=/usr/' "$built/CMakeCache.txt"; then
      dpkg-deb -x made/*.deb deb; works deb/usr
      { dpkg-deb -f made/*.deb Depends; ldd {buildprobe-*,deb/usr}/bin/buildprobe; } >needs
      grep -q libc6 needs; fails grep -Eq 'boost|toml|xxhash' needs
    fi)sh")
            .exited(0));
}

TEST_CASE("the man page has every command and option") {
  NEEDS_TOOLS("groff");
  const Sandbox box;
  CHECK(box.sh(install_into_prefix() + R"sh(
    groff -man -ww -Tascii -P-cbou -rLL=999n prefix/share/man/man1/buildprobe.1 >page 2>warnings; test ! -s warnings
    buildprobe --complete '' | cut -f1 >commands; grep -qx check commands
    for command in $(cat commands); do
      grep -q "^ *$command\b" page
      for option in $(buildprobe --complete $command -- | cut -f1); do grep -q -e "$option\b" page || { echo "lacks $option" >&2; exit 1; }; done
    done)sh")
            .exited(0));
}

TEST_CASE("bash, zsh and fish complete commands, options and built-in names") {
  NEEDS_TOOLS("zsh", "fish");
  const Sandbox box;
  REQUIRE(box.sh(install_into_prefix()).exited(0));
  box.write("ask.bash", R"(. prefix/share/bash-completion/completions/buildprobe
COMP_LINE=$1 COMP_POINT=${#1}; _buildprobe buildprobe "${1##*[ =]}"; echo "${COMPREPLY[*]}")");
  box.write("ask.zsh", R"sh(zmodload zsh/zpty; zpty shell zsh -fi
zpty -w shell 'fpath=($PWD/prefix/share/zsh/site-functions $fpath); autoload compinit; compinit -uD; echo RE""ADY'
zpty -r shell seen '*READY*'
zpty -w shell "$1"$'\t\C-aprint -r -- \C-e >line; echo DO""NE'
zpty -r shell seen '*DONE*'; cat line)sh");
  CHECK(box.sh("bash ask.bash 'buildprobe ch'; bash ask.bash 'buildprobe run --profile=xn'").out == "check\nxnnpack\n");
  CHECK(box.sh("bash ask.bash 'buildprobe check --cc gcc x86.sse4'").out == "x86.sse4_1 x86.sse4_2\n");
  CHECK(box.sh("TERM=xterm zsh -c 'bindkey -e; . ./ask.zsh $1' zsh 'buildprobe run --require-v'").out ==
        "buildprobe run --require-verified\n");
  CHECK_THAT(
      box.sh(R"(XDG_CONFIG_HOME=$PWD XDG_DATA_HOME=$PWD fish -c 'source prefix/share/fish/vendor_completions.d/buildprobe.fish
    complete -C "buildprobe run --baseline power1"')")
          .out,
      StartsWith("power10"));
}

TEST_CASE("the schema takes every built-in file and sample, and refuses a misspelt key") {
  NEEDS_TOOLS("/usr/share/perl5/JSON/Validator.pm", "/usr/share/perl5/TOML/Tiny.pm");
  const Sandbox box;
  box.write("valid", R"(#!/usr/bin/perl
use JSON::PP; use JSON::Validator; use TOML::Tiny;
my $schema = JSON::Validator->new->schema("$ENV{SOURCE_DIR}/packaging/buildprobe.schema.json");
for my $file (@ARGV) {
  open my $in, '<:utf8', $file or die; local $/;
  my $data = from_toml(<$in>, inflate_boolean => sub { $_[0] eq 'true' ? JSON::PP::true : JSON::PP::false });
  die "$file: $_\n" for $schema->validate($data);
})");
  box.write("key.toml", "format = 1\n[option.A]\nwhne = 'threads'\n");
  box.write("nested.toml", "format = 1\n[probe.a.b]\nstage = 'rnu'\n");
  CHECK(box.sh(R"(find "$SOURCE_DIR"/{probes,profiles,examples/own-kernel,tests/data/format-1} -name '*.toml' \
    ! -name resolved.toml ! -path '*/buildprobe-out/*' -exec ./valid {} +
    fails ./valid key.toml 2>log; grep -q whne log; fails ./valid nested.toml 2>log; grep -q stage log)")
            .exited(0));
}

} // namespace buildprobe::test
