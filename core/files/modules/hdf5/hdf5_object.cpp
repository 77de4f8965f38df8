#include "core/files/modules/hdf5/hdf5_object.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/base/text.hpp"
#include "core/files/read/complaints.hpp"
#include "core/files/read/header_text.hpp"
#include "core/files/read/input_file.hpp"

namespace ringside::files {
namespace {

hssize_t values_in(const Hdf5Handle& space) { return H5Sget_simple_extent_npoints(space.get()); }

Hdf5Handle attribute_of(const Hdf5Object& object, const char* name) {
  return Hdf5Handle(H5Aopen_by_name(object.file->handle.get(), object.path.c_str(), name,
                                    H5P_DEFAULT, H5P_DEFAULT));
}

/// What a soft or external link names.
std::optional<Hdf5Object> target_of(const Hdf5Object& link) {
  const hid_t file = link.file->handle.get();
  H5L_info_t info{};
  if (H5Lget_info(file, link.path.c_str(), &info, H5P_DEFAULT) < 0 || info.type == H5L_TYPE_HARD)
    return {};
  std::string value(info.u.val_size + 1, '\0');  // NOLINT(*-union-access)
  H5Lget_val(file, link.path.c_str(), value.data(), value.size() - 1, H5P_DEFAULT);
  if (info.type == H5L_TYPE_SOFT) return link.group().at(value.substr(0, value.find('\0')));
  const char* other_file = nullptr;
  const char* path = nullptr;
  if (H5Lunpack_elink_val(value.data(), value.size() - 1, nullptr, &other_file, &path) < 0) {
    throw damaged(link.name(), hdf5_reason());
  }
  return link.in_other_file(other_file, path);
}

}  // namespace

std::string hdf5_reason() {
  std::string reason = "HDF5 cannot read it";
  H5Ewalk2(
      H5E_DEFAULT, H5E_WALK_DOWNWARD,
      [](unsigned, const H5E_error2_t* error, void* kept) -> herr_t {
        if (error->desc != nullptr) *static_cast<std::string*>(kept) = error->desc;
        return 0;
      },
      &reason);
  return reason.substr(0, reason.find_first_of(":\n"));
}

Hdf5Lengths lengths_of_space(hid_t space) {
  std::array<hsize_t, H5S_MAX_RANK> lengths{};
  const int rank = H5Sget_simple_extent_dims(space, lengths.data(), nullptr);
  return {lengths.begin(), lengths.begin() + std::max(rank, 0)};
}

Hdf5Lengths lengths_of(hid_t dataset) {
  return lengths_of_space(Hdf5Handle(H5Dget_space(dataset)).get());
}

Hdf5File::Hdf5File(std::filesystem::path where)
    : path(std::move(where)), name(InputFile(path).name()) {
  const Hdf5Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // Network file systems often have no locks, and reading needs none.
  H5Pset_file_locking(access.get(), false, true);
  handle = Hdf5Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.get()));
  if (handle) return;
  const std::string reason = hdf5_reason();
  if (reason.starts_with("truncated")) throw cut_off(name);
  if (reason.find("already open") == std::string::npos) throw damaged(name, reason);

  // Each attempt waits twice as long as the last, and the default of 100 takes over a minute.
  H5Pset_metadata_read_attempts(access.get(), 28);
  handle = Hdf5Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY | H5F_ACC_SWMR_READ, access.get()));
  being_written = true;
  if (handle) return;
  throw bad_input(
      "{} has not been closed by its writer: wait for that, or if it died, run `h5clear -s` on a "
      "copy",
      name);
}

std::optional<std::filesystem::path> Hdf5File::find(const std::filesystem::path& named) const {
  std::error_code absent;
  const std::filesystem::path folder = path.parent_path();
  const std::filesystem::path true_folder = canonical(path, absent).parent_path();
  std::vector places{folder / named, true_folder / named, folder / named.filename(), named};
  for (const char* variable : {"HDF5_VDS_PREFIX", "HDF5_EXT_PREFIX"}) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets them.
    if (const char* const prefixes = std::getenv(variable)) {
      for (const std::string& prefix : split(prefixes, ':'))
        places.push_back(prefix / (named.is_absolute() ? named.filename() : named));
    }
  }
  const auto found =
      std::ranges::find_if(places, [&](const auto& place) { return exists(place, absent); });
  return found != places.end() ? std::optional(*found) : std::nullopt;
}

Hdf5Object Hdf5Object::at(const std::string& where) const {
  std::string whole = (std::filesystem::path(path) / where).lexically_normal();
  if (whole.size() > 1 && whole.ends_with('/')) whole.pop_back();
  return {file, whole};
}

Hdf5Object Hdf5Object::group() const { return {file, std::filesystem::path(path).parent_path()}; }

Hdf5Object Hdf5Object::in_other_file(const std::string& file_name, const std::string& where) const {
  if (file_name == ".") return Hdf5Object{file}.at(where);
  const auto found = file->find(file_name);
  if (!found) {
    throw bad_input("{} takes frames from {}, which is missing: copy that file too", name(),
                    in_quotes(file_name));
  }
  return Hdf5Object{std::make_shared<const Hdf5File>(*found)}.at(where);
}

Hdf5Object Hdf5Object::resolved() const {
  constexpr int most_links = 16;
  Hdf5Object object = *this;
  int links = 0;
  for (std::size_t end = 0; end != object.path.size();) {
    end = std::min(object.path.find('/', end + 1), object.path.size());
    const auto target = target_of({object.file, object.path.substr(0, end)});
    if (!target) continue;
    if (++links > most_links) throw damaged(name(), "its links form a loop");
    object = target->at("." + object.path.substr(end));
    end = 0;
  }
  if (links != 0 && object.path != "/" && !object.link_type()) {
    throw bad_input("{} leads to {}, which is not there: copy the right file", name(),
                    object.name());
  }
  return object;
}

std::string Hdf5Object::name() const {
  return fmt::format("{} in {}", in_quotes(path), file->name);
}

Hdf5Handle Hdf5Object::dataset(hid_t access) const {
  return Hdf5Handle(H5Dopen2(file->handle.get(), path.c_str(), access));
}

std::optional<H5L_type_t> Hdf5Object::link_type() const {
  H5L_info_t info{};
  if (H5Lget_info(file->handle.get(), path.c_str(), &info, H5P_DEFAULT) < 0) return std::nullopt;
  return info.type;
}

std::vector<std::string> Hdf5Object::texts(const char* attribute) const {
  constexpr std::size_t longest = 1U << 16U;
  const Hdf5Handle stored = attribute_of(*this, attribute);
  if (!stored) return {};
  const Hdf5Handle type(H5Aget_type(stored.get()));
  const auto count = static_cast<std::size_t>(values_in(Hdf5Handle(H5Aget_space(stored.get()))));
  const std::size_t size = H5Tget_size(type.get());
  if (H5Tget_class(type.get()) != H5T_STRING || count == 0 || count > H5S_MAX_RANK ||
      size > longest)
    return {};
  std::vector<std::string> found;
  if (H5Tis_variable_str(type.get()) <= 0) {
    std::string all(size * count, '\0');
    if (H5Aread(stored.get(), type.get(), all.data()) < 0) return {};
    for (std::size_t at = 0; at < all.size(); at += size) {
      found.emplace_back(trimmed(all.substr(at, std::min(size, all.find('\0', at) - at))));
    }
    return found;
  }
  std::array<char*, H5S_MAX_RANK> all{};
  if (H5Aread(stored.get(), type.get(), static_cast<void*>(all.data())) < 0) return {};
  for (char* const each : std::span(all).first(count)) {
    found.emplace_back(trimmed(each != nullptr ? each : ""));
    H5free_memory(each);
  }
  return found;
}

std::string Hdf5Object::text(const char* attribute) const {
  const std::vector<std::string> all = texts(attribute);
  return all.empty() ? std::string() : all.front();
}

std::optional<double> Hdf5Object::number(const char* attribute) const {
  const Hdf5Handle stored = attribute_of(*this, attribute);
  if (!stored || values_in(Hdf5Handle(H5Aget_space(stored.get()))) != 1) return std::nullopt;
  double number = 0;
  return H5Aread(stored.get(), H5T_NATIVE_DOUBLE, &number) >= 0 ? number
                                                                : number_in(text(attribute));
}

std::optional<double> Hdf5Object::number() const {
  const Hdf5Handle stored = dataset();
  double number = 0;
  if (!stored || values_in(Hdf5Handle(H5Dget_space(stored.get()))) != 1 ||
      H5Dread(stored.get(), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, &number) < 0) {
    return std::nullopt;
  }
  return number;
}

}  // namespace ringside::files
