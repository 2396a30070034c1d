// Prefix sums over a group within one warp.
#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups {
template <class Group, class T, class Operation = plus<T>>
WARPLAB_INLINE T inclusive_scan(const Group& group, T value, Operation combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    T earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(value, earlier);
  }
  return value;
}

template <class Group, class T, class Operation = plus<T>>
WARPLAB_INLINE T exclusive_scan(const Group& group, T value, Operation combine = {}) {
  T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() ? earlier : T{};
}
}  // namespace cooperative_groups
