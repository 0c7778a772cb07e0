#include "support/test.hpp"
#include "toolchain/dialect.hpp"
#include "toolchain/messages.hpp"

namespace buildprobe {
namespace {

// MSVC cannot run here, so these lines follow the forms in Microsoft's reference for each message.
TEST_CASE("MSVC's messages are told apart") {
  CHECK(flag_complaints("probe.c\r\ncl : Command line warning D9002 : ignoring unknown option '/arch:AVX9000'\r\n")
            .size() == 1);
  CHECK(flag_complaints("LINK : warning LNK4044: unrecognized option '/bogus'; ignored\r\n").size() == 1);
  CHECK(flag_complaints("cl : Command line warning D9024 : unrecognized source file type 'x', object file assumed")
            .size() == 1);
  CHECK(flag_complaints("cl : Command line warning D9041 : invalid value '6001' for '/wd'; assuming '5999'").size() ==
        1);
  CHECK(flag_complaints("cl : Command line warning D9025 : overriding '/W3' with '/w'\r\n").empty());
  CHECK(classify_failure("cl : Command line error D8021 : invalid numeric argument '/Wextra'", Stage::compile) ==
        Cause::unknown_flag);
  CHECK(classify_failure("probe.c(1): fatal error C1083: Cannot open include file: 'x.h': No such file or directory",
                         Stage::compile) == Cause::missing_header);
  CHECK(classify_failure("LINK : fatal error LNK1104: cannot open file 'z.lib'", Stage::link) ==
        Cause::missing_library);
  CHECK(undefined_symbols("probe.obj : error LNK2019: unresolved external symbol _f referenced in function _main",
                          true) == Words{"f"});
}

TEST_CASE("cl gives LDFLAGS to the linker, and a source is never taken for an option") {
  const Compiler compiler{.id = "clang-cl", .dialect = DialectId::cl};
  CHECK(cl_dialect().compile_arguments(compiler, Depth::object, {"/O2"}, "/Users/x.c", "x.obj") ==
        Words{"/nologo", "/O2", "/c", "/Fox.obj", "/Tc/Users/x.c"});
  CHECK(cl_dialect().link_arguments(compiler, {{"/MD"}, {"x.obj"}, {"/DEBUG", "-fuse-ld=lld"}, {"z"}, "x.exe"}) ==
        Words{"/nologo", "x.obj", "/Fex.exe", "/MD", "-fuse-ld=lld", "/link", "/DEBUG", "z.lib"});
}

TEST_CASE("an option of cl or link.exe that is spelt with a dash is no path") {
  const auto anchored = [](const char* flags, FlagsFor tool) {
    return join(cl_dialect().with_anchored_paths(split_words(flags), tool, "/p"), " ");
  };
  const char* for_linker = "-LTCG -LTCG:INCREMENTAL -LARGEADDRESSAWARE -LargeAddressAware -INCREMENTAL:NO -IGNORE:4099 "
                           "-IMPLIB:x.lib -INTEGRITYCHECK -FORCE -FUNCTIONPADMIN -BASE:0x10000 -Brepro -Ignore:4221";
  CHECK(anchored(for_linker, FlagsFor::linker) == for_linker);
  const char* for_compiler = "-FAs -Fpx.pch -F4096 -FR -LN -Bt+ -TP";
  CHECK(anchored(for_compiler, FlagsFor::compiler) == for_compiler);
  CHECK(anchored("-INC -Igenerated", FlagsFor::compiler) == "-I/p/NC -I/p/generated");

  const Compiler compiler{.id = "msvc", .dialect = DialectId::cl};
  CHECK(cl_dialect().link_arguments(compiler, {{}, {}, {"-LTCGOUT:x.iobj", "-LC:/lib"}, {}, "x.exe"}) ==
        Words{"/nologo", "/Fex.exe", "/link", "-LTCGOUT:x.iobj", "/LIBPATH:C:/lib"});
}

} // namespace
} // namespace buildprobe
