#include "toolchain/options.hpp"

#include <algorithm>
#include <span>

namespace buildprobe {
namespace {

/// Options that are alike. Their spellings are separated by spaces. One that ends in `*` fits any word that starts so.
struct OptionRow {
  std::string_view spellings;
  Option option;
};

constexpr DialectId cl = DialectId::cl;
constexpr NextWord if_bare = NextWord::if_bare;
constexpr PlanEffect same_plan = PlanEffect::none;

// clang-format off
constexpr OptionRow driver_options[] = {
    // Headers and macros.
    {"-I* -isystem* -iquote* -idirafter*",
     {.tool = Tool::preprocessor, .next_word = if_bare, .argument = Argument::include_folder, .plan = same_plan,
      .traits = takes_any_value}},
    {"/I* /imsvc* -imsvc* /external:I* -external:I*",
     {.dialect = cl, .tool = Tool::preprocessor, .next_word = if_bare, .argument = Argument::include_folder}},
    {"--include-directory* --include-directory-after* -cxx-isystem* -isystem-after* -stdlib++-isystem*",
     {.tool = Tool::preprocessor, .next_word = if_bare, .argument = Argument::include_folder}},
    {"-I-", {.tool = Tool::preprocessor, .argument = Argument::text}},
    {"-iprefix*", {.tool = Tool::preprocessor, .next_word = if_bare, .argument = Argument::folder}},
    {"-iwithprefixbefore -iwithprefix -iwithsysroot -iframeworkwithsysroot*", {.tool = Tool::preprocessor, .next_word = if_bare}},
    {"-F* -iframework*", {.next_word = if_bare, .argument = Argument::folder}},
    {"-include",
     {.tool = Tool::preprocessor, .next_word = if_bare, .argument = Argument::forced_include, .plan = same_plan,
      .traits = adds_code}},
    {"-include* -imacros* --include --include=* --imacros*",
     {.tool = Tool::preprocessor, .next_word = if_bare, .argument = Argument::forced_include, .traits = adds_code}},
    {"/FI* -FI*",
     {.dialect = cl, .tool = Tool::preprocessor, .next_word = if_bare, .argument = Argument::forced_include,
      .traits = adds_code}},
    {"-include-pch", {.next_word = if_bare, .argument = Argument::file, .traits = adds_code}},
    {"-D*",
     {.tool = Tool::preprocessor, .next_word = if_bare, .argument = Argument::definition, .plan = same_plan,
      .traits = takes_any_value}},
    {"/D*",
     {.dialect = cl, .tool = Tool::preprocessor, .next_word = if_bare, .argument = Argument::definition,
      .plan = same_plan}},
    {"-U*",
     {.tool = Tool::preprocessor, .next_word = if_bare, .argument = Argument::text, .plan = same_plan,
      .traits = takes_any_value}},
    // Fortran's modules. The compiler also writes its own into the folder of -J.
    {"-J* -module-dir* -fintrinsic-modules-path*",
     {.tool = Tool::compiler, .next_word = if_bare, .argument = Argument::include_folder}},
    {"-dM -dD", {.tool = Tool::preprocessor, .plan = same_plan}},
    {"-nostdinc -ffreestanding", {.traits = hides_headers}},

    // Libraries and the link.
    {"-L*",
     {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::library_folder, .plan = same_plan,
      .traits = takes_any_value}},
    {"/LIBPATH:* -LIBPATH:*", {.dialect = cl, .tool = Tool::linker, .argument = Argument::library_folder}},
    {"-l*",
     {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::library, .role = FlagRole::library,
      .plan = same_plan, .traits = takes_any_value}},
    {"--library-directory*", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::library_folder}},
    {"-pthread", {.traits = system_library}},
    {"-framework", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::framework, .role = FlagRole::library}},
    {"-rpath", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::run_path}},
    {"-T*", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::file}},
    {"-u", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::text}},
    {"-z -undefined -Xlinker", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::options}},
    {"-rdynamic", {.tool = Tool::linker, .plan = same_plan}},
    {"/FORCE /FORCE:UNRESOLVED -FORCE:UNRESOLVED", {.dialect = cl, .tool = Tool::linker, .role = FlagRole::allows_undefined}},
    {"/MD /MDd /MT /MTd /clang:* -clang:*", {.dialect = cl, .traits = for_cl_driver}},
    {"/DEF:* -DEF:* /DEFAULTLIB:* -DEFAULTLIB:* /WHOLEARCHIVE:* -WHOLEARCHIVE:* /MANIFESTINPUT:* -MANIFESTINPUT:* "
     "/NATVIS:* -NATVIS:* /STUB:* -STUB:* /SOURCELINK:* -SOURCELINK:* /KEYFILE:* -KEYFILE:*",
     {.dialect = cl, .tool = Tool::linker, .argument = Argument::file}},
    // These are not GCC's -L, -F and -o. The cl dialect tells the rest of its options from paths by their form.
    {"-LD -LDd -FS* -Fo* -Fe* -Fd* -FC* -openmp:*", {.dialect = cl, .argument = Argument::text}},

    // Options that carry others.
    {"-Wl,*", {.tool = Tool::linker, .argument = Argument::options, .plan = same_plan}},
    {"-Wa,*", {.tool = Tool::assembler, .argument = Argument::options, .plan = same_plan}},
    {"-Wp,*", {.tool = Tool::preprocessor, .argument = Argument::options, .traits = adds_code}},
    {"-Xpreprocessor", {.tool = Tool::preprocessor, .next_word = if_bare, .argument = Argument::options}},
    {"-Xclang", {.tool = Tool::compiler, .next_word = if_bare, .argument = Argument::options}},
    {"-X*", {.next_word = NextWord::unless_assigned}},
    {"-mllvm* --param", {.tool = Tool::compiler, .next_word = if_bare, .argument = Argument::text}},
    {"@*", {.argument = Argument::response_file, .traits = adds_code}},

    // Warnings.
    {"-W*", {.tool = Tool::compiler, .role = FlagRole::enables_warning, .plan = same_plan, .sharing = Sharing::warning}},
    {"-Wall -Wextra -Wmost -Wformat -Wformat=*",
     {.tool = Tool::compiler, .role = FlagRole::enables_warning, .plan = same_plan, .sharing = Sharing::warning_group}},
    {"-Wformat-*",
     {.tool = Tool::compiler, .role = FlagRole::enables_warning, .plan = same_plan,
      .sharing = Sharing::dependent_warning}},
    {"-Weverything", {.role = FlagRole::enables_warning, .plan = same_plan, .traits = sees_unused_macros | sees_folders}},
    {"-Wunused-macros",
     {.tool = Tool::compiler, .role = FlagRole::enables_warning, .plan = same_plan, .sharing = Sharing::warning,
      .traits = sees_unused_macros}},
    {"-Wmissing-include-dirs",
     {.tool = Tool::compiler, .role = FlagRole::enables_warning, .plan = same_plan, .sharing = Sharing::warning,
      .traits = sees_folders}},
    {"-Wsystem-headers",
     {.tool = Tool::compiler, .role = FlagRole::enables_warning, .plan = same_plan, .sharing = Sharing::warning,
      .traits = sees_system_headers}},
    {"-pedantic", {.role = FlagRole::enables_warning, .plan = same_plan}},
    {"/W1 /W2 /W3 /W4 /Wall", {.dialect = cl, .role = FlagRole::enables_warning, .plan = same_plan}},
    {"-Wno-*", {.tool = Tool::compiler, .role = FlagRole::hides_warning, .plan = same_plan, .sharing = Sharing::silencer}},
    {"-Wno-format* -Wno-error=*", {.tool = Tool::compiler, .role = FlagRole::hides_warning, .plan = same_plan}},
    {"-Wno-error -Qunused-arguments", {.role = FlagRole::hides_warning, .plan = same_plan}},
    {"-w", {.role = FlagRole::hides_warning, .plan = same_plan, .traits = silences_all}},
    {"/w /W0", {.dialect = cl, .role = FlagRole::hides_warning, .plan = same_plan, .traits = silences_all}},
    {"/wd* -wd*", {.dialect = cl, .role = FlagRole::hides_warning}},
    // These reshape or bury messages, which hides them from us as well.
    {"-fdiagnostics-format=* -fmessage-length=* -fmax-errors=*", {.role = FlagRole::hides_warning, .plan = same_plan}},
    {"-v", {.role = FlagRole::hides_warning}},
    {"-Werror -pedantic-errors", {.role = FlagRole::makes_errors, .plan = same_plan}},
    {"-Werror* -Wfatal-errors", {.tool = Tool::compiler, .role = FlagRole::makes_errors, .plan = same_plan}},
    {"-Werror=unused-macros",
     {.tool = Tool::compiler, .role = FlagRole::makes_errors, .plan = same_plan, .traits = sees_unused_macros}},
    {"-Werror=missing-include-dirs",
     {.tool = Tool::compiler, .role = FlagRole::makes_errors, .plan = same_plan, .traits = sees_folders}},
    {"/WX -WX", {.dialect = cl, .role = FlagRole::makes_errors, .plan = same_plan}},

    // The language and the code.
    {"-std=* -ansi", {.role = FlagRole::standard, .plan = same_plan}},
    {"--std=*", {.role = FlagRole::standard}},
    {"/std:* -std:*", {.dialect = cl, .role = FlagRole::standard}},
    {"-O*", {.role = FlagRole::optimisation, .plan = same_plan, .traits = takes_any_value}},
    {"/O1 /O2 /Od /Os /Ox", {.dialect = cl, .role = FlagRole::optimisation, .plan = same_plan}},
    {"/O* /W*", {.dialect = cl, .plan = same_plan}},
    {"-g*", {.plan = same_plan, .traits = takes_any_value}},
    {"-Ofast", {.role = FlagRole::optimisation, .traits = takes_any_value}}, // It links a start file.
    {"-gsplit* -gz* -gmodules -gen-*", {.traits = takes_any_value}},
    {"-f*", {}},
    {"-fpic -fPIE -fpie -fno-builtin* -fno-lto -fvisibility* -fexceptions -fno-exceptions -fno-rtti -ffp-contract=* "
     "-fdiagnostics-color* -fcolor-diagnostics -ferror-limit=*",
     {.plan = same_plan}},
    {"-fPIC -pipe -fno-strict-aliasing -ffunction-sections -fdata-sections -fno-common -fno-omit-frame-pointer "
     "-fno-math-errno -fno-trapping-math -fwrapv -funroll-loops -fvisibility=hidden -fstack-clash-protection -fno-plt "
     "-fno-delete-null-pointer-checks -fasynchronous-unwind-tables",
     {.plan = same_plan, .sharing = Sharing::code}},
    {"-fstack-protector*", {.plan = PlanEffect::none_with_glibc}},
    {"-fstack-protector-strong", {.plan = PlanEffect::none_with_glibc, .sharing = Sharing::code}},
    {"-m*", {.plan = PlanEffect::none_on_hosted_targets, .traits = names_cpu}},
    {"-mno-* -mtune*", {.plan = PlanEffect::none_on_hosted_targets}},
    {"-mbig* -mlittle* -m3* -m1*", {.traits = names_cpu}},
    {"-mpc32 -mpc64 -mpc80 -mmusl -muclibc -mglibc -mbionic -mandroid -msoft-float -mdaz-ftz", {.traits = names_cpu}},
    {"-mmacos*", {}},
    {"/arch:* -arch:*", {.dialect = cl, .plan = same_plan, .traits = names_cpu}},
    {"-gencode", {.dialect = DialectId::nvcc, .next_word = if_bare, .argument = Argument::text, .plan = same_plan}},
    // Clang's, as a CUDA compiler.
    {"--cuda-* --no-cuda-* --offload-arch=* -fcuda-* -fgpu-*", {.dialect = DialectId::nvcc}},
    {"-Xcuda-*", {.dialect = DialectId::nvcc, .next_word = NextWord::unless_assigned}},

    // Those that bring in a runtime library, a plug-in or another tool.
    {"-fuse-* -fopenmp* -fno-openmp* -fopenacc* -foffload* -fsycl* -fgnu-tm* -ftree-parallelize* -fveclib* -fvtable* "
     "-fplugin* -fpass-plugin* -fprofile* -fauto-profile* -fbranch-prob* -fcs-profile* -fcoverage* -fmemory-profile* "
     "-fxray* -fmodule* -fobjc* -fexperimental* -fintegrated* -fno-integrated*",
     {}},
    {"-flto*", {.role = FlagRole::link_time_optimisation, .traits = for_cl_driver}},
    {"-fwhole-program* -fvirtual-function-elimination* -ffat-lto-objects -fno-fat-lto-objects",
     {.role = FlagRole::link_time_optimisation, .plan = same_plan}},
    {"/GL -GL", {.dialect = cl, .role = FlagRole::link_time_optimisation}},
    {"-fsanitize* /fsanitize*", {.role = FlagRole::sanitizer, .traits = for_cl_driver}},
    {"-fno-sanitize* -static-libsan -static-libasan -static-libhwasan -static-liblsan -static-libtsan -static-libubsan "
     "-shared-libsan -shared-libasan",
     {.role = FlagRole::sanitizer}},

    // The toolchain.
    {"--target=* -m32 -m64", {.role = FlagRole::selects_toolchain, .traits = selects_target | for_cl_driver}},
    {"-target -arch",
     {.next_word = if_bare, .argument = Argument::text, .role = FlagRole::selects_toolchain, .traits = selects_target}},
    {"--sysroot* -isysroot*",
     {.next_word = if_bare, .argument = Argument::sysroot, .role = FlagRole::selects_toolchain,
      .traits = selects_target}},
    {"/winsysroot* -winsysroot*",
     {.dialect = cl, .next_word = if_bare, .argument = Argument::folder, .role = FlagRole::selects_toolchain}},
    {"-B*",
     {.next_word = if_bare, .argument = Argument::folder, .role = FlagRole::selects_toolchain, .traits = for_cl_driver}},
    {"-Brepro -Brepro-", {.dialect = cl, .argument = Argument::text}},
    {"-Bsymbolic -Bstatic -Bdynamic", {.argument = Argument::text, .role = FlagRole::selects_toolchain}},
    {"--gcc-toolchain=* --gcc-install-dir=*", {.argument = Argument::folder, .role = FlagRole::selects_toolchain}},
    {"-gcc-toolchain -resource-dir", {.next_word = if_bare, .argument = Argument::folder}},
    {"-fuse-ld=*", {.role = FlagRole::selects_toolchain, .traits = for_cl_driver}},
    {"--ld-path=* --gcc-* --specs* -mabi=* -mfloat-abi=* -mx32 --driver-mode=*", {.role = FlagRole::selects_toolchain}},
    {"-specs*", {.next_word = if_bare, .argument = Argument::file, .role = FlagRole::selects_toolchain}},
    {"--config", {.next_word = if_bare, .argument = Argument::file}},
    {"-ccbin", {.dialect = DialectId::nvcc, .next_word = if_bare, .role = FlagRole::selects_toolchain}},

    // What the driver is to make.
    {"-E -S -M -MM -c -### --version --help -o* -print-* -dump*", {.traits = makes_no_object}},
    {"-fsyntax-only", {.plan = same_plan, .traits = makes_no_object}},
    {"-x*", {.next_word = if_bare, .argument = Argument::text, .traits = makes_no_object}},
};

/// Where the whole of `-Wl,...` must match, the spelling has no `*`.
constexpr OptionRow linker_options[] = {
    {"-L* --library-path*", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::library_folder}},
    {"-rpath-link* --rpath-link*", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::library_folder}},
    {"-rpath* --rpath* -R", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::run_path}},
    {"-l*", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::library, .role = FlagRole::library}},
    {"--library*", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::library}},
    {"-framework -weak_framework", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::framework}},
    {"-syslibroot", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::sysroot}},
    {"-T*", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::file}},
    {"-z -u -U -undefined -soname -h -e -install_name", {.tool = Tool::linker, .next_word = if_bare, .argument = Argument::text}},
    {"--fatal-warnings -fatal_warnings", {.tool = Tool::linker, .role = FlagRole::makes_errors}},
    {"-w --no-warnings", {.tool = Tool::linker, .role = FlagRole::hides_warning}},
    {"dynamic_lookup* -undefined=dynamic_lookup* -undefined,suppress* -undefined,warning* "
     "--unresolved-symbols=ignore-all* --unresolved-symbols=ignore-in-object* -unresolved-symbols=ignore-all* "
     "--warn-unresolved-symbols* -warn-unresolved-symbols* "
     "--noinhibit-exec* -noinhibit-exec*",
     {.tool = Tool::linker, .role = FlagRole::allows_undefined}},
};
// clang-format on

/// Parts of the C library that some systems keep in a file of their own.
constexpr std::string_view system_libraries[] = {"-lm", "-ldl", "-lrt", "-lpthread"};

/// Finds the row for a word by walking a tree of the spellings' letters. Every flag of every check is looked up many
/// times, and a search through the rows took a seventh of a warm configure's own time.
class OptionIndex {
public:
  explicit OptionIndex(std::span<const OptionRow> rows) : nodes_(root_count) {
    for (const OptionRow& row : rows)
      for (const std::string_view spelling : split(row.spellings, ' ')) {
        // Microsoft's linker takes its options in any case.
        if (row.option.dialect == cl && row.option.tool == Tool::linker)
          add(any_case_root, to_lower(spelling), row.option);
        else
          add(exact_case_root, spelling, row.option);
      }
  }

  OptionMatch find(std::string_view word) const {
    const OptionMatch exact = find_from(exact_case_root, word);
    const OptionMatch any_case = find_from(any_case_root, word);
    return any_case.name_length > exact.name_length ? any_case : exact;
  }

private:
  enum Root : std::size_t { exact_case_root, any_case_root, root_count };

  struct Node {
    std::string letters;
    std::vector<std::size_t> children; ///< One for each of `letters`.
    const Option* as_word = nullptr;
    const Option* as_prefix = nullptr;
  };

  void add(std::size_t node, std::string_view spelling, const Option& option) {
    const bool is_prefix = spelling.ends_with('*');
    spelling.remove_suffix(is_prefix ? 1 : 0);
    for (const char letter : spelling) {
      if (nodes_[node].letters.find(letter) == std::string::npos) {
        nodes_[node].letters += letter;
        nodes_[node].children.push_back(nodes_.size());
        nodes_.emplace_back();
      }
      node = nodes_[node].children[nodes_[node].letters.find(letter)];
    }
    if (is_prefix)
      nodes_[node].as_prefix = &option;
    else
      nodes_[node].as_word = &option;
  }

  OptionMatch find_from(Root root, std::string_view word) const {
    OptionMatch best;
    const Node* node = &nodes_[root];
    for (std::size_t length = 1; length <= word.size(); ++length) {
      char letter = word[length - 1];
      if (root == any_case_root && letter >= 'A' && letter <= 'Z')
        letter = static_cast<char>(letter - 'A' + 'a');
      // Most nodes have one child, for which a call of memchr would cost several times as much as this loop.
      std::size_t branch = 0;
      while (branch < node->letters.size() && node->letters[branch] != letter)
        ++branch;
      if (branch == node->letters.size())
        break;
      node = &nodes_[node->children[branch]];
      if (length == word.size() && node->as_word != nullptr)
        return {*node->as_word, length};
      if (node->as_prefix != nullptr)
        best = {*node->as_prefix, length};
    }
    return best;
  }

  std::vector<Node> nodes_;
};

} // namespace

bool OptionMatch::takes_next_word(std::string_view word) const {
  const bool is_bare = word.size() == name_length;
  if (next_word == NextWord::unless_assigned)
    return !is_bare && !contains(word, "=");
  return next_word == NextWord::if_bare && is_bare;
}

OptionMatch find_option(std::string_view word) {
  static const OptionIndex index(driver_options);
  OptionMatch match = index.find(word);
  if (match.role == FlagRole::library &&
      std::find(std::begin(system_libraries), std::end(system_libraries), word) != std::end(system_libraries))
    match.traits |= system_library;
  return match;
}

OptionMatch find_linker_option(std::string_view options) {
  static const OptionIndex index(linker_options);
  return index.find(options);
}

bool warns_of_command_line(std::string_view flag) {
  return contains_any(flag, {"command-line", "option", "ld-path", "everything"});
}

bool may_hide_complaints(std::string_view flag) {
  return warns_of_command_line(flag) || contains_any(flag, {"unknown", "ignored", "invalid", "deprecated", "error"});
}

bool assigns_file(std::string_view word) {
  return contains_any(word, {"specs=", "script=", "list=", "plugin=", "config=", "-use=", "path=", "file=", "dir=",
                             "prefix=", "root="});
}

} // namespace buildprobe
