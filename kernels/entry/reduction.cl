#include "compute/scan.cl"

/// The first pass: one summary for each work-group.
kernel void summarise_elements(Elements elements, uint steps, global const float* a, ulong a_offset,
                               global const float* c, ulong c_offset, global Summary* summaries) {
    local Summary tree[ITEMS];
    const Summary mine = scan(elements, a + a_offset, c + c_offset, get_group_id(0), get_local_id(0), steps);
    merge_group(mine, tree, &summaries[get_group_id(0)]);
}

/// The second pass: one work-group joins those summaries, and writes the result after them.
kernel void merge_summaries(global Summary* summaries, uint count) {
    local Summary tree[ITEMS];
    Summary mine = empty_summary();
    for (uint i = get_local_id(0); i < count; i += ITEMS) mine = merge(mine, summaries[i]);
    merge_group(mine, tree, &summaries[count]);
}
