#include "diagnose/demangle.hpp"

#include <cstdlib>
#include <memory>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

namespace buildprobe {

std::string demangle(const std::string& symbol) {
#if __has_include(<cxxabi.h>)
  const char* name = symbol.c_str() + (symbol.starts_with("__Z") ? 1 : 0);
  if (name[0] == '_' && name[1] == 'Z') {
    int status = 0;
    const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name, nullptr, nullptr, &status), std::free);
    if (text)
      return text.get();
  }
#endif
  return symbol;
}

} // namespace buildprobe
