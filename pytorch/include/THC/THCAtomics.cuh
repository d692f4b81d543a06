// atomicAdd for every element type.
#pragma once

#include "../wick-pytorch.h"

#include <ATen/cuda/Atomic.cuh>
