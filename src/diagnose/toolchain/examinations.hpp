#pragma once

#include "diagnose/toolchain/passes.hpp"
