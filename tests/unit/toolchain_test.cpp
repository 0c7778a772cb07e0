#include "cache/include_scan.hpp"
#include "exec/parallel.hpp"
#include "exec/task_graph.hpp"
#include "probe/culprits.hpp"
#include "support/property.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/identity.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <thread>

using namespace buildprobe;

TEST_CASE("flags keep their arguments, and relative paths are anchored") {
  const Words flags =
      split_words("-isystem inc -I./a -L/abs -Xlinker -z -Xlinker now -DP=rel --sysroot=root -Wl,-rpath,lib");
  CHECK(group_flags(flags).size() == 7);
  CHECK(join(anchor_paths(flags, "/p"), " ") ==
        "-isystem /p/inc -I/p/a -L/abs -Xlinker -z -Xlinker now -DP=rel --sysroot=/p/root -Wl,-rpath,lib");
  CHECK(without_roles(split_words("-Wl,-undefined -Wl,dynamic_lookup -undefined dynamic_lookup -Wl,-s"),
                      {FlagRole::allows_undefined}) == Words{"-Wl,-s"});
}

TEST_CASE("a sibling compiler keeps the prefix, suffix and flags") {
  CHECK(sibling_commands({"ccache", "/gcc/aarch64-linux-gnu-gcc-12", "-m64"}, Language::cxx) ==
        std::vector<Words>{{"ccache", "/gcc/aarch64-linux-gnu-g++-12", "-m64"}});
  CHECK(sibling_commands({"clang++-14"}, Language::c) == std::vector<Words>{{"clang-14"}});
  CHECK(sibling_commands({"zig", "cc"}, Language::cxx) == std::vector<Words>{{"zig", "c++"}});
}

TEST_CASE("a tool that breaks down gives no verdict") {
  CHECK(shows_tool_fault("gcc: fatal error: Killed signal terminated program cc1\n"));
  CHECK(shows_tool_fault("probe.c:1:1: fatal error: error writing to x.s: No space left on device\n"));
  CHECK(shows_tool_fault(""));
  CHECK_FALSE(shows_tool_fault("a.c:1:2: error: 'x' undeclared\n    1 | puts(\"out of memory\"); x;\n"));
}

TEST_CASE("the first error gives the cause") {
  const std::string missing = "a.h:2:1: fatal error: b.h: No such file or directory\n";
  CHECK(classify_failure(missing, Stage::compile) == Cause::missing_header);
  CHECK(classify_failure("a.h:1:1: error: expected ';'\n" + missing, Stage::compile) == Cause::compiler_rejects);
}

TEST_CASE("undefined symbols are read from every linker") {
  CHECK(undefined_symbols("probe.c:(.text+0x7): undefined reference to `_one'\nld.lld: error: undefined symbol: two\n",
                          false) == Words{"_one", "two"});
  CHECK(undefined_symbols("Undefined symbols for architecture arm64:\n  \"_three\", referenced from:\n", true) ==
        Words{"three"});
}

TEST_CASE("the include scan takes every branch, and gives up on what it cannot follow") {
  Words names;
  const IncludeScan scan =
      scan_includes("#if 0\n # include <a//b.h>\n#elif __has_include_next( \"c.h\" )\n#/**/include \\\n<d.h>\n#endif\n"
                    "/* prose about\n#include directives */\n#define __has_include(x) 0\n");
  for (const Mention& mention : scan.mentions)
    names.push_back(mention.name);
  CHECK(names == Words{"a//b.h", "c.h", "d.h"});
  CHECK_FALSE(scan.opaque);
  CHECK(scan_includes("#include NAME\n").computed == Words{"NAME"});
  for (const char* source : {"#include NAME(x)\n", "#define HAS(x) __has_include(x)\n",
                             "char *s = \"/*\";\n#include NAME(x)\n", "asm(\".incbin x\");"})
    CHECK(scan_includes(source).opaque);
}

TEST_CASE("the culprits are exactly the flags that a fault needs") {
  const Words pool{"-Wall", "-Werror", "-O2", "-g", "-ffast-math", "-Iinc", "-DX", "-lm", "-fPIC"};
  test::check_property([&] {
    Words guilty;
    std::copy_if(pool.begin(), pool.end(), std::back_inserter(guilty),
                 [](const std::string&) { return *rc::gen::arbitrary<bool>(); });
    Compiler compiler;
    compiler.flags = pool;
    const FaultTest fails = [&](const Compiler& variant) {
      return std::all_of(guilty.begin(), guilty.end(),
                         [&](const std::string& flag) { return has_word(variant.flags, flag); });
    };
    RC_ASSERT(find_culprits(compiler, fails) == guilty);
  });
}

TEST_CASE("the head of the costliest chain starts first") {
  std::string order;
  const auto note = [&](char name) { return [&order, name] { order += name; }; };
  run_tasks({{note('a'), 5}, {note('b'), 1}, {note('c'), 10, {1}}, {note('d'), 7}}, 1);
  CHECK(order == "bcda");
}

TEST_CASE("the spare thread leaves a small task for the end while a more urgent one is to come") {
  std::atomic<int> long_tasks_ended{0};
  int ended_before_small = 0;
  const auto long_task = [&] {
    std::this_thread::sleep_for(
        std::chrono::milliseconds(50)); // Time for a wrong start, which a right run never needs.
    ++long_tasks_ended;
  };
  run_tasks({{long_task, 10}, {long_task, 10}, {[] {}, 5, {0, 1}}, {[&] { ended_before_small = long_tasks_ended; }, 1}},
            2);
  CHECK(ended_before_small > 0);
}

TEST_CASE("a task and the threads that it starts are as urgent as its chain is costly") {
  std::array<long long, 3> seen{};
  const auto note_in_threads = [&] {
    parallel_for(2, 2, [&](std::size_t index) { seen[index] = urgency_of_thread(); });
  };
  run_tasks({{note_in_threads, 5}, {[&] { seen[2] = urgency_of_thread(); }, 10, {0}}}, 2);
  CHECK(seen == std::array<long long, 3>{15, 15, 10});
  CHECK(urgency_of_thread() == 0);
}
