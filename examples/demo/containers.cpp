#include "demo/containers.hpp"

#include <fstream>
#include <string_view>

#include "demo/file_names.hpp"
#include "demo/text_files.hpp"

namespace demo {
namespace {

using namespace std::string_view_literals;

// A magic that raw values could begin with by chance needs a word further on as well.
struct Signature {
  const char* format;
  std::size_t offset;
  std::string_view magic;
  std::string_view word{};
};

constexpr Signature signatures[] = {
    {"a .safetensors file", 4, "\0\0\0\0{"sv, "\"dtype\""},
    {"a .safetensors file", 4, "\0\0\0\0{"sv, "\"__metadata__\""},
    {"a .npy file", 0, "\x93NUMPY"},
    {"a .npz file", 0, "PK\3\4", ".npy"},
    {"a PyTorch checkpoint", 0, "PK\3\4", "data.pkl"},
    {"a PyTorch checkpoint", 0, "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46"},
    {"a zip archive", 0, "PK\3\4"},
    {"a zip archive", 0, "PK\5\6\0\0"sv},
    {"a pickle", 0, "\x80", "numpy"},
    {"a pickle", 0, "\x80", "torch"},
    {"a .gguf file", 0, "GGUF\2\0\0\0"sv},
    {"a .gguf file", 0, "GGUF\3\0\0\0"sv},
    {"an ONNX model", 2, "\x12\x07pytorch"},
    {"an ONNX model", 0, "\x08", "onnx"},
    {"a TFLite model", 2, "\0\0TFL3"sv},
    {"an HDF5 file", 0, "\x89HDF\r\n\x1A\n"},
    {"a MATLAB file", 0, "MATLAB "},
    {"an Arrow file", 0, "ARROW1"},
    {"a Parquet file", 0, "PAR1\x15"},
    {"an OpenEXR image", 0, "v/1\1\2"},
    {"a tar archive", 257, "ustar"},
    {"a gzip file", 0, "\x1F\x8B\x08\x00"sv},
    {"a gzip file", 0, "\x1F\x8B\x08\x08"},
    {"an xz file", 0, "\xFD\x37zXZ"},
    {"a Zstandard file", 0, "\x28\xB5\x2F\xFD"},
    {"a bzip2 file", 4, "1AY&SY"},
    {"a 7z archive", 0, "7z\xBC\xAF\x27\x1C"},
    {"a RAR archive", 0, "Rar!\x1A\x07"},
    {"an LZ4 file", 0, "\x04\x22\x4D\x18"},
    {"a NetCDF file", 0, "CDF\1"},
    {"a NetCDF file", 0, "CDF\2"},
    {"a FITS file", 0, "SIMPLE  ="},
    {"an SQLite database", 0, "SQLite format 3"},
    {"an Office document", 0, "\xD0\xCF\x11\xE0\xA1\xB1"},
    {"a PDF document", 0, "%PDF-"},
    {"a PNG image", 0, "\x89PNG\r\n"},
    {"a JPEG image", 0, "\xFF\xD8\xFF", "JFIF"},
    {"a JPEG image", 0, "\xFF\xD8\xFF", "Exif"},
    {"a GIF image", 0, "GIF8"},
    {"a TIFF image", 0, "II*\0"sv},
    {"a TIFF image", 0, "MM\0*"sv},
    {"a WAV, AVI or WebP file", 0, "RIFF"},
    {"a FLAC file", 0, "fLaC"},
    {"an Ogg file", 0, "OggS\0"sv},
    {"an MP4 file", 4, "ftyp"},
    {"a program or a library", 0, "\177ELF"},
    {"a Git LFS pointer", 0, "version https://git-lfs"},
};

// .bin is left out: it names raw files as often as checkpoints.
constexpr std::string_view extensions[] = {
    ".safetensors", ".npy",   ".npz",  ".pt",     ".pth",    ".ckpt", ".pkl",   ".pickle",  ".joblib", ".gguf",
    ".ggml",        ".onnx",  ".pb",   ".tflite", ".h5",     ".hdf5", ".keras", ".msgpack", ".mat",    ".arrow",
    ".parquet",     ".exr",   ".zip",  ".tar",    ".gz",     ".tgz",  ".bz2",   ".xz",      ".zst",    ".7z",
    ".feather",     ".nc",    ".fits", ".db",     ".sqlite", ".xls",  ".xlsx",  ".ods",     ".pdf",    ".png",
    ".jpg",         ".jpeg",  ".bmp",  ".tif",    ".tiff",   ".wav",  ".mp3",   ".csv",     ".tsv",    ".txt",
    ".json",        ".jsonl", ".xml",  ".yaml",   ".yml",    ".md"};

std::string start_of(const std::string& path) {
  char buffer[4096]{};
  std::ifstream file(path, std::ios::binary);
  return {buffer, static_cast<std::size_t>(file.read(buffer, sizeof buffer).gcount())};
}

}  // namespace

std::string container_evidence(const std::string& path) {
  const std::string bytes = start_of(path);
  const std::string_view start = std::string_view(bytes).substr(0, 512);
  for (const auto& [format, offset, magic, word] : signatures) {
    if (offset < start.size() && start.substr(offset, magic.size()) == magic &&
        start.find(word) != std::string_view::npos) {
      return std::string("it is ") + format;
    }
  }
  // From protocol 4 on, a pickle begins with the 64-bit length of a frame.
  if (start.size() > 11 && start[0] == '\x80' && (start[1] == 4 || start[1] == 5) && start[2] == '\x95' &&
      start.substr(6, 5) == "\0\0\0\0\0"sv && start[11] != 0) {
    return "it is a pickle";
  }
  if (is_text(bytes)) {
    return "it is text";
  }
  for (const std::string& own : extensions_of(path)) {
    for (const std::string_view extension : extensions) {
      if (own == extension) {
        return "by its name it is a " + own + " file";
      }
    }
  }
  return "";
}

std::string doubt_about(const std::string& path) {
  if (!has_neutral_name(path)) {
    return "its extension is not that of a raw file";
  }
  return could_be_text(start_of(path)) ? "it could be text" : "";
}

}  // namespace demo
