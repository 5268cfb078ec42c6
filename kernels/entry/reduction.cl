#include "compute/scan.cl"

/// Both passes, as one kernel, since a cold start pays for each kernel that it builds. In the first, `earlier` is 0 and
/// each work-group leaves a summary of its elements. In the second, one group joins those and appends the result.
kernel void summarise(Elements elements, uint steps, global const float* a, ulong a_offset, global const float* c,
                      ulong c_offset, global Summary* summaries, uint earlier) {
    local Summary tree[ITEMS];
    const uint group = get_group_id(0), item = get_local_id(0);
    tree[item] = earlier == 0 ? scan(elements, a + a_offset, c + c_offset, group, item, steps)
                              : merge_share(summaries, earlier, item);
    merge_group(tree, item);
    if (item == 0) summaries[earlier + group] = tree[0];
}
