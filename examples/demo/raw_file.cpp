#include "demo/raw_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <stdexcept>

#include "demo/containers.hpp"

namespace demo {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void fail(const char* action, const std::string& path, const std::string& cause) {
  throw std::runtime_error(std::string("cannot ") + action + " '" + path + "': " + cause);
}

// A pipe could block for ever, a device has no size, and neither may be replaced by renaming.
void refuse_special_file(const char* action, const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (!fs::status_known(status)) {
    fail(action, path, error.message());
  }
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    fail(action, path, fs::is_directory(status) ? "it is a directory" : "it is not a regular file");
  }
}

std::string name_of(h16::dtype type) {
  return std::string(type == h16::dtype::float16 ? "binary16" : h16::dtype_name(type));
}

void refuse_all_but_raw(const char* action, const std::string& path, h16::dtype type, const char* advice) {
  refuse_special_file(action, path);
  if (const std::string evidence = container_evidence(path); !evidence.empty()) {
    fail(action, path, evidence + ", not raw " + name_of(type) + " values; " + advice);
  }
}

}  // namespace

void refuse_to_replace_on_a_guess(const std::string& input, const std::string& output) {
  std::error_code absent;
  if (!fs::is_regular_file(input, absent) || !fs::equivalent(input, output, absent) ||
      !container_evidence(input).empty()) {
    return;  // Whatever else is wrong, reading says so.
  }
  for (const std::string& path : {input, output}) {
    if (const std::string doubt = doubt_about(path); !doubt.empty()) {
      fail("replace", path, doubt + "; if it does hold raw values, give their type with --dtype");
    }
  }
}

void read_values(const std::string& path, h16::dtype type, const std::function<void*(std::size_t)>& room_for) {
  refuse_all_but_raw("read", path, type, "write one array to a file such as x.f16 with numpy's tofile");
  const File file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) {
    fail("read", path, std::strerror(errno));
  }
  const std::size_t bytes = fs::file_size(path);
  const std::size_t size = h16::dtype_size(type);
  if (bytes % size != 0) {
    fail("read", path,
         "its size, " + std::to_string(bytes) + " bytes, " +
             (size == 2 ? "is odd, and a " + name_of(type) + " value takes two"
                        : "is no multiple of " + std::to_string(size)));
  }
  void* const values = room_for(bytes / size);
  if (bytes > 0 && std::fread(values, 1, bytes, file.get()) != bytes) {
    fail("read", path, std::ferror(file.get()) != 0 ? std::strerror(errno) : "it ended early");
  }
}

void write_values(const std::string& path, h16::dtype type, const void* values, std::size_t count) {
  refuse_all_but_raw("write", path, type, "name another output, such as out.f16");
  const bool replacing = fs::exists(path);
  if (replacing && access(path.c_str(), W_OK) != 0) {
    fail("write", path, std::strerror(errno));
  }
  const std::string target = fs::weakly_canonical(path);  // Writes through a symbolic link.
  const std::string draft = fs::path(target).replace_filename(".half16_demo." + std::to_string(getpid()));
  const File file(std::fopen(draft.c_str(), "wbx"), std::fclose);
  if (!file) {
    fail("write", path, std::strerror(errno));
  }
  if (replacing) {
    std::error_code unsupported;  // Some file systems have no permissions to keep.
    fs::permissions(draft, fs::status(target).permissions(), unsupported);
  }
  const bool written = count == 0 || std::fwrite(values, h16::dtype_size(type), count, file.get()) == count;
  if (!written || std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const std::string cause = std::strerror(errno);
    std::remove(draft.c_str());
    fail("write", path, cause);
  }
}

}  // namespace demo
