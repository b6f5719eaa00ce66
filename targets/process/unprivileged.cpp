#include "targets/process/unprivileged.h"

#include <grp.h>
#include <linux/capability.h>
#include <linux/securebits.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>

#include "targets/process/descriptor.h"

namespace emifuzz::targets::process {
namespace {

constexpr uid_t kNobody = 65534;

/// Drops every other capability.
bool keep_only(unsigned capability) {
  __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  const std::array<__user_cap_data_struct, 2> sets = {
      {{1U << capability, 1U << capability, 1U << capability}}};
  return syscall(SYS_capset, &header, sets.data()) == 0 &&
         prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, capability, 0, 0) == 0;
}

}  // namespace

void give_to_unprivileged_user(const std::string& path) {
  if (geteuid() == 0 && chown(path.c_str(), kNobody, kNobody) != 0)
    throw_errno("cannot give " + path + " to the user nobody");
}

bool become_unprivileged() {
  if (geteuid() != 0) return true;
  // Without this bit, the change of user would clear the capability, and access() would ignore it.
  const bool keeps_capabilities = prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP) == 0;
  if (setgroups(0, nullptr) != 0 || setgid(kNobody) != 0 || setuid(kNobody) != 0) return false;
  // Docker grants only the second by default.
  return !keeps_capabilities || keep_only(CAP_DAC_READ_SEARCH) || keep_only(CAP_DAC_OVERRIDE);
}

}  // namespace emifuzz::targets::process
