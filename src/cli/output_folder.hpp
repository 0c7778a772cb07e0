#pragma once

#include "pipeline/output_folder.hpp"
