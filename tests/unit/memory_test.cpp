#include <doctest/doctest.h>

#include "core/files.hpp"
#include "core/memory.hpp"
#include "support/paths.hpp"

namespace ibl::test {

TEST_CASE("a control group is held to the least limit on the way to its root") {
    const ScratchFolder mount;
    write_file(mount / "jobs/memory.max", "3000\n");
    write_file(mount / "jobs/7/memory.max", "2000\n");
    write_file(mount / "jobs/7/step/memory.max", "max\n");
    CHECK(control_group_limit("0::/jobs/7/step\n", mount.path()) == 2000);
    CHECK(control_group_limit("0::/jobs\n", mount.path()) == 3000);
    CHECK(!control_group_limit("0::/\n", mount.path()));

    // A container of version 1 is told its group's full name, but sees that group as the root.
    write_file(mount / "memory/memory.limit_in_bytes", "1000\n");
    CHECK(control_group_limit("5:cpu,cpuacct:/jobs\n4:memory:/docker/abc\n0::/\n", mount.path()) == 1000);
}

}  // namespace ibl::test
