/* GCC's headers in the order that they need, and the model's, in a namespace because both have a
   function, an edge and a body. */
#ifndef PLUGIN_GCC_H
#define PLUGIN_GCC_H

// clang-format off
#include <glib.h>
#include <stdint.h>
#include <memory>
#include <tuple>
#include <utility>

namespace model {
extern "C" {
#include "model/decision.h"
#include "model/fingerprint.h"
#include "model/probes/joining.h"
#include "model/probes/plan.h"
#include "model/sha256.h"
#include "model/program.h"
#include "model/sidecar.h"
#include "model/syntax/marking.h"
#include "runtime/linkage.h"
}
constexpr uint32_t none = NONE;
}
#undef NONE

#define INCLUDE_ALGORITHM
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
#pragma GCC visibility push(default)
#include "gcc-plugin.h"
#include "tree.h"
#include "stringpool.h"
#include "attribs.h"
#include "basic-block.h"
#include "gimple.h"
#include "gimple-iterator.h"
#include "fold-const.h"
#include "cgraph.h"
#include "langhooks.h"
#include "target.h"
#include "c-family/c-common.h"
#include "c-family/c-pragma.h"
#include "c-tree.h"
#include "diagnostic.h"
#pragma GCC visibility pop
// clang-format on

template <typename T> T &element(GArray *array, uint32_t index) {
  return g_array_index(array, T, index);
}

#endif
