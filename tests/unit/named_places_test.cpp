// What the cache reads out of command lines and linker scripts.
#include "cache/include_scan.hpp"
#include "cache/linker_script.hpp"
#include "cache/loader_settings.hpp"
#include "support/test.hpp"
#include "toolchain/named_places.hpp"

namespace buildprobe::test {
namespace {

std::optional<std::string> response_file(const std::string& path) {
  if (path == "/cycle")
    return "@/cycle @/cycle";
  if (path == "/outer")
    return "-L '/with space' @/inner";
  if (path == "/inner")
    return "-lq";
  return std::nullopt;
}

NamedPlaces places_for(Tool tool, std::string_view command) {
  NamedPlaces places;
  add_named_places(split_words(command), tool, response_file, places);
  return places;
}

} // namespace

TEST_CASE("named places: they are found behind any wrapping") {
  NamedPlaces compile, link;
  add_places_of_flags(split_words("-I/a -Xpreprocessor -isystem -Xpreprocessor /b -Wl,-L,/c,--library=m -lz -L=/d "
                                  "-fplugin=/e.so -include f.h -Xlinker @/outer /Data/libx.a"),
                      response_file, compile, link);
  CHECK(compile.include_folders == Words{"/a", "/b"});
  CHECK(compile.plugins == Words{"/e.so"});
  CHECK(compile.forced_includes == Words{"f.h"});
  CHECK(link.library_folders == Words{"/c", "=/d", "/with space"});
  CHECK(link.libraries == Words{"m", "z", "q"});
  CHECK(link.link_inputs == Words{"/Data/libx.a"});
  CHECK(link.data_files == Words{"/outer", "/inner"});
  CHECK(compile.obstacle.empty());
  CHECK(link.obstacle.empty());
}

TEST_CASE("named places: a word that is not understood is never taken for harmless") {
  const Words unexplained =
      places_for(Tool::compiler, "-fnew=/a -Z/b -new /c -fnew=x,key=/d -DX=/e -fdebug-prefix-map=/f=/g").unexplained;
  CHECK(unexplained == Words{"/a", "/b", "/c", "/d"});
  CHECK(places_for(Tool::linker, "--new=name -soname other").unexplained == Words{"name"});
  const char* command = GENERATE("@/cycle", "@/absent", "@relative", "--libr=m", "-framework X", "-L../../up");
  CAPTURE(command);
  CHECK_FALSE(places_for(Tool::linker, command).obstacle.empty());
}

TEST_CASE("linker scripts: every word that could be a file is followed") {
  const ScriptScan scan = scan_linker_script(R"ld(
      /* INPUT(commented) */ INCLUDE MEMORY STARTUP("first one") SEARCH_DIR(=/rom);
      GROUP(AS_NEEDED(A -lb) C) rom_function = 0x10;
      SECTIONS { .text : { *(.text*) start.o(.init) blob/* data */ } /DISCARD/ : { *(.note) } })ld");
  CHECK(scan.files == Words{"A", "C", "MEMORY", "blob", "data", "first one", "start.o"});
  CHECK(scan.folders == Words{"=/rom"});
  CHECK(scan.libraries == Words{"b"});
}

TEST_CASE("the loader's cache gives every path of a library, and no other's") {
  using namespace std::string_view_literals;
  const auto cache = "head\0libz.so.1\0/lib/libz.so.1\0/lib/liblibz.so.1\0/lib/libz.so.12\0/lib32/libz.so.1\0"sv;
  CHECK(paths_in_loader_cache(cache, "libz.so.1") == Words{"/lib/libz.so.1", "/lib32/libz.so.1"});
}

TEST_CASE("the assembler's includes are seen in any spelling") {
  CHECK(assembler_reads_file(R"(asm(".include\t\"a\"");)"));
  CHECK(assembler_reads_file(R"(asm("nop\n\t.INCLUDE\"a\"");)"));
  CHECK(assembler_reads_file(R"(asm(".include " NAME);)"));
  CHECK_FALSE(assembler_reads_file("options.include = options.includes;"));
}

} // namespace buildprobe::test
