#include "support/test.hpp"
#include "toolchain/isa_flags.hpp"

namespace buildprobe {
namespace {

Compiler isa_compiler(const std::string& id, const std::string& arch, const std::string& flags = "",
                      std::map<std::string, std::string> macros = {}) {
  return {.flags = split_words(flags),
          .id = id,
          .dialect = id == "msvc" ? DialectId::cl : DialectId::gnu,
          .target = {.arch = arch},
          .macros = std::move(macros)};
}

/// Also holds that merged flags stay as they are when they come back as those of a need.
std::string best_merge(const Compiler& compiler, const std::string& wanted) {
  const Words merged = merge_isa_flags(compiler, split_words(wanted)).front();
  CHECK(merge_isa_flags(compiler, merged).front() == merged);
  return join(merged, " ");
}

TEST_CASE("AArch64 features merge into one -march") {
  const Compiler plain = isa_compiler("gcc", "aarch64");
  CHECK(best_merge(plain, "-march=armv8.2-a+dotprod -fopenmp -march=armv8-a+crc -march=armv8.2-a+fp16") ==
        "-march=armv8.2-a+dotprod+crc+fp16 -fopenmp");
  CHECK(best_merge(plain, "-march=armv9-a -march=armv8.6-a") == "-march=armv9.1-a");
  CHECK(best_merge(isa_compiler("gcc", "aarch64", "-march=armv8.4-a+crypto+nosve"), "-march=armv8.2-a+sve") ==
        "-march=armv8.4-a+crypto+nosve+sve");
}

TEST_CASE("an Arm -march keeps what the compiler targets by default") {
  const Compiler apple =
      isa_compiler("clang", "aarch64", "",
                   {{"__ARM_FEATURE_DOTPROD", "1"}, {"__ARM_FEATURE_JCVT", "1"}, {"__ARM_FEATURE_AES", "1"}});
  CHECK(best_merge(apple, "-march=armv8.2-a+i8mm") == "-march=armv8.3-a+aes+dotprod+i8mm");
}

TEST_CASE("Arm features go on top of the user's -mcpu") {
  const std::string sve = "-march=armv8.2-a+sve";
  CHECK(best_merge(isa_compiler("gcc", "aarch64", "-mcpu=cortex-a76", {{"__ARM_FEATURE_DOTPROD", "1"}}), sve) ==
        "-mcpu=cortex-a76+sve");
  CHECK(best_merge(isa_compiler("clang", "aarch64", "-mcpu=cortex-a53"), sve) == "-mcpu=cortex-a53+sve");
  CHECK(best_merge(isa_compiler("gcc", "aarch64", "-mcpu=cortex-a53", {{"__ARM_FEATURE_CRC32", "1"}}), sve) ==
        "-mcpu=cortex-a55+nofp16+nodotprod+norcpc+crc+sve -mtune=cortex-a53");
}

TEST_CASE("32-bit Arm merges its floating-point units too") {
  CHECK(best_merge(isa_compiler("gcc", "arm", "-mfpu=vfpv4"), "-mfpu=neon") == "-mfpu=neon-vfpv4");
  CHECK(best_merge(isa_compiler("gcc", "arm", "-march=armv7-a+fp"),
                   "-march=armv8-a+crc -mfpu=crypto-neon-fp-armv8 -march=armv8.2-a+dotprod -mfpu=neon-fp-armv8") ==
        "-march=armv8.2-a+dotprod -mfpu=crypto-neon-fp-armv8");
  CHECK(best_merge(isa_compiler("gcc", "arm", "-mcpu=cortex-m4", {{"__ARM_ARCH_PROFILE", "77"}}),
                   "-march=armv7-a -mfpu=neon")
            .empty());
}

TEST_CASE("RISC-V extensions merge in canonical order") {
  CHECK(best_merge(isa_compiler("gcc", "riscv64"), "-march=rv64gcv_zvfh -march=rv64gc_zbb -march=rv64gc_zba") ==
        "-march=rv64gcv_zba_zbb_zvfh");
  CHECK(best_merge(isa_compiler("gcc", "riscv64", "-march=rv64i2p1_mac_xtheadba_zicsr"), "-march=rv64gc_zbb") ==
        "-march=rv64imac_zicsr_zbb_xtheadba");
  CHECK(best_merge(isa_compiler("clang", "riscv64", "-mcpu=some-core",
                                {{"__riscv_i", "2001000"}, {"__riscv_zbs", "1000000"}, {"__riscv_xlen", "64"}}),
                   "-march=rv64gc_zba") == "-march=rv64i_zba_zbs");
}

TEST_CASE("the newest CPU of a line wins, the user's included") {
  CHECK(best_merge(isa_compiler("gcc", "ppc64le"), "-mcpu=power10 -mmma -mcpu=power9") == "-mcpu=power10 -mmma");
  CHECK(best_merge(isa_compiler("gcc", "ppc64le", "-mcpu=power10"), "-mvsx -mcpu=power9") == "-mvsx");
  CHECK(best_merge(isa_compiler("gcc", "s390x"), "-march=z14 -mzvector -march=z13 -mzvector") ==
        "-march=z14 -mzvector");
  CHECK(best_merge(isa_compiler("gcc", "s390x", "-march=native", {{"__ARCH__", "13"}}), "-march=z14 -mzvector") ==
        "-mzvector");
  CHECK(best_merge(isa_compiler("msvc", "x86_64"), "/arch:AVX512 /openmp /arch:AVX2") == "/arch:AVX512 /openmp");
  CHECK(best_merge(isa_compiler("msvc", "x86_64", "-arch:AVX2"), "/arch:AVX").empty());
}

} // namespace
} // namespace buildprobe
