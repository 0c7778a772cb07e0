// Random text goes through each output file, and the file's real consumer must hand back the same bytes.
#include "base/quote.hpp"
#include "emit/outputs.hpp"
#include "format/json.hpp"
#include "support/property.hpp"
#include "support/sandbox.hpp"

namespace buildprobe::test {
namespace {

/// Many texts at once, because starting the consumer is what takes the time.
Words generate_awkward_texts() {
  static const Words fragments{" ",
                               "\t",
                               "\n",
                               "\r",
                               "\"",
                               "'",
                               "'''",
                               "\\",
                               "\\n",
                               ";",
                               "$",
                               "${HOME}",
                               "$ENV{HOME}",
                               "$env{HOME}",
                               "$(false)",
                               "`false`",
                               "@CMAKE_VERSION@",
                               "@DIRNAME@",
                               "#",
                               "%",
                               "%(a)s",
                               "[",
                               "]",
                               "]=]",
                               "[[",
                               "(",
                               ")",
                               "{",
                               "}",
                               "*/",
                               "/*",
                               "?",
                               "?/",
                               "&",
                               "&lt;",
                               "|",
                               "<",
                               "</p>",
                               "<!--",
                               "=",
                               "~",
                               "!",
                               "-",
                               "a",
                               "7",
                               "-NOTFOUND",
                               "\x01",
                               "\x1b[31m",
                               "\x7f",
                               "\xC3\xA9",
                               "\xE2\x80\x99",
                               "\xE2\x80\x9C",
                               "\xF0\x9F\x98\x80"};
  const auto text = rc::gen::map(rc::gen::resize(8, rc::gen::nonEmpty(rc::gen::container<Words>(
                                                        rc::gen::resize(100, rc::gen::elementOf(fragments))))),
                                 [](const Words& parts) { return join(parts, ""); });
  return *rc::gen::noShrink(rc::gen::container<Words>(300, text));
}

/// Gives the texts to the variables V0, V1 and so on, and writes the output folder `out`.
void write_outputs_holding(const Sandbox& box, const Words& texts, const Words& kinds = {}) {
  Report report;
  for (std::size_t index = 0; index < texts.size(); ++index)
    report.variables["V" + std::to_string(index)].value = texts[index];
  replace_files(box.path() / "out", output_files(report, kinds, path_text(box.path() / "out")));
}

/// `line` once for each text, with its number in place of `%%`.
std::string for_each_variable(const Words& texts, std::string_view line) {
  std::string lines;
  for (std::size_t index = 0; index < texts.size(); ++index)
    lines += replace_all(line, "%%", std::to_string(index)) + "\n";
  return lines;
}

/// `script` must print each text, followed by a NUL.
void require_read_back(const Sandbox& box, const Words& texts, const std::string& script) {
  const std::string printed = box.sh(script);
  const auto read = split(printed, '\0');
  RC_ASSERT(read.size() == texts.size() + 1);
  for (std::size_t index = 0; index < texts.size(); ++index)
    RC_ASSERT(quote_c(read[index]) == quote_c(texts[index]));
}

/// Calls `consume` with a sandbox and a batch of texts.
template <class Consume>
void for_awkward_texts(Consume consume) {
  check_property([&] { consume(Sandbox(), generate_awkward_texts()); }, 1);
}

const std::string print_numbered_files =
    R"(; for ((i = 0; ; i++)); do [ -e read/$i ] || break; IFS= read -rd '' text <read/$i || :; printf '%s\0' "$text"; done)";

} // namespace

TEST_CASE("text stays text in env.sh and config.site", "[quick]") {
  for_awkward_texts([](const Sandbox& box, const Words& texts) {
    write_outputs_holding(box, texts, {"autoconf"});
    box.write("show", for_each_variable(texts, R"(printf '%s\0' "$V%%")"));
    for (const std::string loader : {"sh -c '. out/env.sh", "bash -c '. out/env.sh", "sh -c '. out/config.site"})
      require_read_back(box, texts, loader + "; . ./show'");
  });
}

TEST_CASE("text stays text in config.h", "[quick]") {
  for_awkward_texts([](const Sandbox& box, const Words& texts) {
    write_outputs_holding(box, texts);
    box.write("show.c", "#include \"out/config.h\"\n#include <stdio.h>\nint main(void) {\n" +
                            for_each_variable(texts, "fwrite(V%%, 1, sizeof V%%, stdout);") + "}\n");
    require_read_back(box, texts, "gcc -std=c99 -Wall -Werror show.c -o show; ./show");
  });
}

TEST_CASE("text stays text in cache.cmake and CMakePresets.json", "[quick]") {
  for_awkward_texts([](const Sandbox& box, const Words& texts) {
    write_outputs_holding(box, texts, {"presets"});
    box.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\n" +
                                    for_each_variable(texts, R"(file(WRITE read/%% "${V%%}"))"));
    require_read_back(box, texts, "cmake -C out/cache.cmake -S . -B b >&2" + print_numbered_files);
    require_read_back(box, texts,
                      "rm -r read; cp out/CMakePresets.json .; cmake --preset buildprobe >&2" + print_numbered_files);
  });
}

TEST_CASE("text stays text in meson.ini, or is refused") {
  NEEDS_TOOL("meson");
  for_awkward_texts([](const Sandbox& box, Words texts) {
    std::erase_if(texts, [](const std::string& text) {
      try {
        return quote_meson(text).empty();
      } catch (const InputError&) {
        return true;
      }
    });
    RC_ASSERT(texts.size() > 200U);
    write_outputs_holding(box, texts, {"meson"});
    box.write("meson.build", "project('p')\nall = []\n" +
                                 for_each_variable(texts, "all += meson.get_external_property('V%%')") +
                                 R"(run_command('sh', '-c', 'printf "%s\\0" "$@" >read', 'sh', all, check: true))");
    require_read_back(box, texts, "meson setup --native-file out/meson.ini b >&2; cat read");
  });
}

TEST_CASE("text stays text in env.ps1") {
  NEEDS_TOOL("pwsh");
  for_awkward_texts([](const Sandbox& box, const Words& texts) {
    write_outputs_holding(box, texts, {"powershell"});
    box.write("show.ps1",
              ". ./out/env.ps1\n" + for_each_variable(texts, "[IO.File]::AppendAllText('read', $env:V%% + [char]0)"));
    require_read_back(box, texts,
                      "HOME=$PWD POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off pwsh -NoProfile -File "
                      "show.ps1 >&2; cat read");
  });
}

TEST_CASE("text stays text in JSON", "[quick]") {
  for_awkward_texts([](const Sandbox& box, const Words& texts) {
    box.write("texts.json", json_text(json_array(texts)));
    require_read_back(box, texts, R"(jq -j '.[] + "\u0000"' texts.json)");
  });
}

TEST_CASE("text stays text in HTML elements and attributes") {
  NEEDS_TOOL("xmllint");
  for_awkward_texts([](const Sandbox& box, Words texts) {
    // An HTML parser passes on no control character but these three.
    for (auto& text : texts)
      std::erase_if(text, [](char c) { return c > 0 && c < ' ' && c != '\n' && c != '\r' && c != '\t'; });
    std::string page = R"(<html><head><meta charset="utf-8"></head><body>)";
    for (const auto& text : texts)
      page += "<pre title='" + escape_html(text) + "' id=\"x" + escape_html(text) + "\">^" + escape_html(text) +
              "^^^</pre>";
    box.write("page.html", page + "</body></html>");
    const auto ask = [&](const std::string& path) {
      return box.sh("xmllint --html --xpath " + quote_shell(path) + " page.html");
    };
    RC_ASSERT(trim(ask("count(//body//*[@title][@id][count(@*) = 2])")) == std::to_string(texts.size()));
    RC_ASSERT(trim(ask("string(//body)")) == "^" + join(texts, "^^^^") + "^^^");
  });
}

} // namespace buildprobe::test
