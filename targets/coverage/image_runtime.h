#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace emifuzz::targets::coverage {

/// The image's file starts with this header. The code, with its breakpoints, follows at `kImageCodeOffset`.
struct ImageHeader {
  /// These two identify the binary that the image stands for.
  std::uint64_t device;
  std::uint64_t inode;
  /// These three locate its code, in whole pages.
  std::uint64_t address;
  std::uint64_t file_offset;
  std::uint64_t size;
  /// This counts the entries of the log that follows, which may have had no room for them all.
  std::uint64_t count;
};

struct ImageLogEntry {
  std::uint32_t block;
  /// This is the end of the name of the function that GCC was compiling, if it tells.
  std::array<char, 28> function;
};

inline constexpr std::uint64_t kImageLogCapacity = 500'000;
inline constexpr std::uint64_t kImageCodeOffset = 16 << 20;

/// This library is preloaded into every process of a compiler or a server. Without an image it lists the
/// binaries of each. With one, it maps that over the code which it stands for: patching a million blocks anew
/// at each start would cost 40 ms.
inline constexpr std::string_view kImageRuntime = R"c(#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct entry { unsigned block; char function[28]; };
static struct image {
  unsigned long device, inode, address, file_offset, size, count;
  struct entry log[LOG_CAPACITY];
} *image;
static char *code, *writable;
static const char *original;
static const char *(*current_function)(void);
static int (*real_sigaction)(int, const struct sigaction *, struct sigaction *);

static void note_function(struct entry *entry) {
  /* Asking runs into breakpoints of its own. */
  static volatile int is_asking;
  entry->function[0] = 0;
  if (!current_function || is_asking) return;
  is_asking = 1;
  const char *name = current_function();
  is_asking = 0;
  size_t end = strcspn(name, "."), start = end < sizeof entry->function ? 0 : end + 1 - sizeof entry->function;
  memcpy(entry->function, name + start, end - start);
  entry->function[end - start] = 0;
}

static void on_trap(int number, siginfo_t *info, void *context) {
  greg_t *next = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
  unsigned long offset = *next - 1 - (unsigned long)code;
  if (info->si_code != SI_KERNEL || offset >= image->size || original[offset] == '\xcc') {
    real_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, 0);
    raise(number);
    return;
  }
  writable[offset] = original[offset];
  --*next;
  unsigned long index = __atomic_fetch_add(&image->count, 1, __ATOMIC_RELAXED);
  if (index >= LOG_CAPACITY) return;
  image->log[index].block = image->address + offset;
  note_function(&image->log[index]);
}

static const char *path_of(const struct dl_phdr_info *binary) {
  return binary->dlpi_name[0] ? binary->dlpi_name : "/proc/self/exe";
}

static int list(struct dl_phdr_info *binary, size_t size, void *file) {
  char path[4096];
  if (realpath(path_of(binary), path)) dprintf(*(int *)file, "%s\n", path);
  return 0;
}

static int attach(struct dl_phdr_info *binary, size_t size, void *file) {
  struct stat status;
  if (stat(path_of(binary), &status) || status.st_dev != image->device || status.st_ino != image->inode) return 0;
  int own = open(path_of(binary), O_RDONLY);
  original = mmap(0, image->size, PROT_READ, MAP_PRIVATE, own, image->file_offset);
  close(own);
  writable = mmap(0, image->size, PROT_READ | PROT_WRITE, MAP_SHARED, *(int *)file, CODE_OFFSET);
  if (original == MAP_FAILED || writable == MAP_FAILED) return 1;
  current_function = dlsym(RTLD_DEFAULT, "_Z21current_function_namev");
  real_sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_NODEFER}, 0);
  code = (char *)binary->dlpi_addr + image->address;
  mmap(code, image->size, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED, *(int *)file, CODE_OFFSET);
  return 1;
}

__attribute__((constructor)) static void start(void) {
  real_sigaction = dlsym(RTLD_NEXT, "sigaction");
  int file = open(IMAGE_FILE, O_RDWR);
  if (file < 0) {
    file = open(LIST_FILE, O_WRONLY | O_CREAT | O_APPEND, 0600);
    dl_iterate_phdr(list, &file);
  } else if ((image = mmap(0, sizeof *image, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) != MAP_FAILED) {
    dl_iterate_phdr(attach, &file);
  }
  close(file);
}

/* LLVM takes SIGTRAP for a crash, and at times blocks every signal. A breakpoint would then end it. */
int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  if (!real_sigaction) real_sigaction = dlsym(RTLD_NEXT, "sigaction");
  struct sigaction spared;
  if (code && action) {
    spared = *action;
    sigdelset(&spared.sa_mask, SIGTRAP);
    action = number == SIGTRAP ? 0 : &spared;
  }
  return real_sigaction(number, action, old);
}

#define SPARE_SIGTRAP(name)                                            \
  int name(int how, const sigset_t *set, sigset_t *old) {              \
    static int (*real)(int, const sigset_t *, sigset_t *);             \
    if (!real) real = dlsym(RTLD_NEXT, #name);                         \
    if (!code || !set) return real(how, set, old);                     \
    sigset_t fewer = *set;                                             \
    sigdelset(&fewer, SIGTRAP);                                        \
    return real(how, &fewer, old);                                     \
  }
SPARE_SIGTRAP(sigprocmask)
SPARE_SIGTRAP(pthread_sigmask)
)c";

}  // namespace emifuzz::targets::coverage
