// A library for LD_PRELOAD that spoils one change below "emifuzz-out": the one that FAULT_AT counts to. With
// FAULT=kill the process dies there; otherwise the disk is full.

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

bool is_spoiled(const char* path) {
  static int changes = 0;
  if (std::strstr(path, "emifuzz-out") == nullptr || ++changes != std::atoi(std::getenv("FAULT_AT")))
    return false;
  std::fprintf(stderr, "fault injected at %s\n", path);
  if (std::strcmp(std::getenv("FAULT"), "kill") == 0) std::raise(SIGKILL);
  errno = ENOSPC;
  return true;
}

bool is_spoiled(int file) {
  // Folders are synced too, but no data rests on that.
  if ((fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY) return false;
  std::array<char, 32> link{};
  std::array<char, 4096> path{};
  std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", file);
  return readlink(link.data(), path.data(), path.size() - 1) > 0 && is_spoiled(path.data());
}

template <typename Result, typename... Arguments>
Result pass_on(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// Under names of their own, so that they need not match the C library's declarations word for word.
extern "C" {

int spoiling_open(const char* path, int flags, mode_t mode) asm("open");
int spoiling_mkdir(const char* path, mode_t mode) asm("mkdir");
ssize_t spoiling_write(int file, const void* bytes, size_t count) asm("write");
int spoiling_fsync(int file) asm("fsync");
int spoiling_rename(const char* from, const char* to) asm("rename");

int spoiling_open(const char* path, int flags, mode_t mode) {
  return (flags & O_CREAT) != 0 && is_spoiled(path) ? -1 : pass_on<int>("open", path, flags, mode);
}

int spoiling_mkdir(const char* path, mode_t mode) {
  return is_spoiled(path) ? -1 : pass_on<int>("mkdir", path, mode);
}

ssize_t spoiling_write(int file, const void* bytes, size_t count) {
  return is_spoiled(file) ? -1 : pass_on<ssize_t>("write", file, bytes, count);
}

int spoiling_fsync(int file) { return is_spoiled(file) ? -1 : pass_on<int>("fsync", file); }

int spoiling_rename(const char* from, const char* to) {
  return is_spoiled(to) ? -1 : pass_on<int>("rename", from, to);
}
}
